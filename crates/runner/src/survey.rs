//! What a machine and its build could do, found without running a test.

use crate::{
    Circumstances, Context, Error, Host, Request, Result,
    discover::{self, Listing, Plan},
    host::{Demands, GpuChoice, Inventory},
};

/// The request's tests do not matter. A build that cannot be read is the listing's `problem`.
pub async fn survey(request: &Request, context: &Context<'_>) -> Result<(Circumstances, Listing)> {
    let (inventory, no_tests) = (Inventory::take(context).await?, Plan::default());
    let host = Host::detect(&context.variables, inventory.visible(&context.variables));
    let chosen = GpuChoice::choose(&host, &Demands::of(&request.target), &request.gpus)?;
    let circumstances = Circumstances::of(request, host, &inventory, &chosen, &no_tests, context)?;
    let listing = match discover::list(&request.source, context).await {
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => Listing { problem: Some(error), ..Listing::default() },
        Ok(listing) => listing,
    };
    Ok((circumstances, listing))
}
