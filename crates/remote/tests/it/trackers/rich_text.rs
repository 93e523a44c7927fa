use serde_json::{Value, json};
use unskip_remote::rich_text::{Block, RichText, Span, adf, markdown, wiki};

fn node(kind: &str, content: Value) -> Value {
    json!({ "type": kind, "content": content })
}

fn words(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn paragraph(text: &str) -> Value {
    node("paragraph", json!([words(text)]))
}

#[test]
fn the_three_markups_give_the_same_text() {
    let from_markdown = markdown::read(
        "# Cause\n**Unit_a_b** fails, see [the log](https://ci.example.com/1).\n\n\
         1. first\n   - inner\n2. second\n\n> quoted\n\n```\nx < *y*\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    );
    let from_wiki = wiki::read(
        "h1. Cause\r\n*Unit_a_b* fails, see [the log|https://ci.example.com/1].\n\
         # first\n#* inner\n# second\n{quote}quoted{quote}\n{code:c}\nx < *y*\n{code}\n||a||b||\n|1|2|",
    );
    let item = |content| node("listItem", content);
    let row = |cells: [&str; 2]| {
        node("tableRow", json!(cells.map(|cell| node("tableCell", json!([paragraph(cell)])))))
    };
    let link = json!({ "type": "link", "attrs": { "href": "https://ci.example.com/1" } });
    let sentence = json!([
        { "type": "text", "text": "Unit_a_b", "marks": [{ "type": "strong" }] },
        words(" fails, see "),
        { "type": "text", "text": "the log", "marks": [link] },
        words("."),
    ]);
    let inner = node("bulletList", json!([item(json!([paragraph("inner")]))]));
    let from_adf = adf::read(&node(
        "doc",
        json!([
            node("heading", json!([words("Cause")])),
            node("paragraph", sentence),
            node(
                "orderedList",
                json!([
                    item(json!([paragraph("first"), inner])),
                    item(json!([paragraph("second")]))
                ])
            ),
            node("blockquote", json!([paragraph("quoted")])),
            node("codeBlock", json!([words("x < *y*")])),
            node("table", json!([row(["a", "b"]), row(["1", "2"])])),
        ]),
    ));
    assert_eq!(from_wiki, from_markdown);
    assert_eq!(from_adf, from_markdown);
    insta::assert_snapshot!(from_adf.plain(), @r"
    Cause
    Unit_a_b fails, see the log (https://ci.example.com/1).
    1. first
      - inner
    2. second
    > quoted
    x < *y*
    a | b
    1 | 2
    ");
}

#[test]
fn only_web_addresses_become_links_and_nothing_drives_a_terminal() {
    let script = json!({ "type": "link", "attrs": { "href": "javascript:alert(1)" } });
    for text in [
        markdown::read("[click](javascript:alert(1)) <script>x</script> ![a](file:///x) \u{1b}[2J"),
        wiki::read("[click|javascript:alert(1)] [file:///x] \u{1b}[2J &#27;"),
        adf::read(&json!({ "type": "text", "text": "click \u{1b}[2J", "marks": [script] })),
    ] {
        assert!(text.spans().all(|span| span.style.url.is_none()), "{text:?}");
        assert!(text.plain().contains("click") && !text.plain().contains('\u{1b}'), "{text:?}");
    }
}

#[test]
fn cards_mentions_and_unknown_nodes_give_their_words() {
    let card = json!({ "type": "inlineCard", "attrs": { "url": "https://example.com/a_b" } });
    let mention = json!({ "type": "mention", "attrs": { "id": "1", "text": "@dev-1 " } });
    let text = adf::read(&node("doc", json!([node("fromTheFuture", json!([mention, card]))])));
    assert_eq!(
        text.spans().collect::<Vec<_>>(),
        [&Span::text("@dev-1 "), &Span::link("https://example.com/a_b", "https://example.com/a_b")]
    );
    assert_eq!(wiki::read("[~dev-1] https://example.com/a_b"), text);
}

#[test]
fn what_engineers_type_is_not_taken_for_markup() {
    let typed = "Unit_copy_async - int fails with -O2 and --repeat on [multigpu], a*b*c, __half_t";
    assert_eq!(wiki::read(typed).blocks, [Block::paragraph(typed)]);
    assert_eq!(markdown::read("pair<int> <!-- hint -->").plain(), "pair<int>");
}

#[test]
fn deep_nesting_stays_flat() {
    assert_eq!(markdown::read(&format!("{} deep", ">".repeat(5000))).plain(), "> deep");
    assert!(wiki::read(&format!("{} deep", "*".repeat(5000))).plain().ends_with("- deep"));
}

const LOG: &str = "h1. @team [~admin] *bold* {code} ``` </b> !a.png! #12 a|b \\ -x- {noformat} _i_";

fn holding_a_log() -> RichText {
    let cells = || vec![vec![Span::code(LOG)], vec![Span::text(LOG)]];
    let table = Block::Table { rows: vec![cells(), cells()] };
    RichText {
        blocks: vec![Block::paragraph(LOG), table, Block::code(LOG), Block::paragraph("end")],
    }
}

#[test]
fn a_log_stays_text_in_every_markup() {
    let text = holding_a_log();
    assert_eq!(adf::read(&adf::write(&text)), text);

    let written = wiki::write(&text);
    let (prose, _) = written.split_once("{noformat}").unwrap();
    assert!(!prose.contains(['[', '*', '!']) && !prose.contains("h1."), "{prose}");
    let mut expected = text.clone();
    expected.blocks[2] = Block::code(&LOG.replace("{noformat", "{ noformat"));
    assert_eq!(wiki::read(&written), expected);

    let read_back = markdown::read(&markdown::write(&text));
    let mut prose = read_back.spans().filter(|span| !span.style.code);
    assert!(prose.all(|span| !span.text.contains("@team") && !span.text.contains("#12")));
    assert_eq!(read_back.plain().replace('\u{2060}', ""), text.plain());
}
