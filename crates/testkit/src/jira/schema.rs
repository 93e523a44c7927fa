//! Checks documents against Atlassian's own schema of ADF.

use jsonschema::Validator;
use serde_json::Value;

pub struct AdfSchema(Validator);

impl AdfSchema {
    pub fn load() -> Self {
        Self(jsonschema::validator_for(&crate::npm::adf_schema()).unwrap())
    }

    /// Each way in which the document breaks the schema.
    pub fn faults(&self, document: &Value) -> Vec<String> {
        self.0.iter_errors(document).map(|error| error.to_string()).collect()
    }
}
