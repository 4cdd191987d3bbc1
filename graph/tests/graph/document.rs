//! Reading, editing and saving project files.

use std::fs;

use flipwire_graph::{Document, EditError, StagedFile, Wire};
use serde_json::json;

use crate::project::document;

const STANDARD: &str = r#"{
  "format": 1,
  "zebra": {
    "kept": [1, 2.5, "é\"\n"]
  },
  "nodes": {
    "b": {
      "type": "from_the_future",
      "note": "mine",
      "in": {
        "clips": [
          { "wire": "a.x" },
          3
        ],
        "tiny": 1e-7,
        "one": { "wire": "a" }
      }
    },
    "a": {
      "type": "split"
    }
  },
  "outputs": {
    "main": "a",
    "big": {
      "wire": "a.y",
      "size": [8, 8]
    }
  },
  "layout": {
    "a": [1, 2]
  }
}
"#;

fn standard() -> Document {
    STANDARD.parse().unwrap()
}

#[test]
fn saving_keeps_order_unknown_keys_and_every_byte() {
    assert_eq!(standard().to_string(), STANDARD);
}

#[test]
fn one_changed_value_is_one_changed_line() {
    let mut document = standard();
    document.set_input("b", "tiny", Some(json!([3, 4]))).unwrap();
    assert_eq!(document.to_string(), STANDARD.replace("1e-7", "[3, 4]"));
}

#[test]
fn files_from_windows_editors_open() {
    let text = STANDARD.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let encodings = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        marked.into(),
    ];
    for bytes in encodings {
        assert_eq!(Document::from_bytes(&bytes).unwrap(), standard());
    }
}

#[test]
fn an_unreadable_file_says_why() {
    let cases: [(Vec<u8>, &str); 8] = [
        (
            STANDARD.replace("\"format\": 1", "\"format\": 99").into(),
            "format 99, but this Flipwire reads only up to format 1",
        ),
        (STANDARD.replace("\"b\": {", "\"a\": {").into(), "`a` is repeated"),
        (STANDARD[..60].into(), "cut off"),
        (b" \n".into(), "empty"),
        ("[".repeat(100_000).into(), "recursion limit"),
        (b"{}".into(), "\"format\": 1"),
        (br#"{"format": 1, "nodes": []}"#.into(), "should be objects"),
        (b"{\"caf\xe9\": 1}".into(), "UTF-8"),
    ];
    for (bytes, words) in cases {
        let message = Document::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_rename_carries_wires_outputs_and_position() {
    let mut document = standard();
    document.rename_node("a", "蝶").unwrap();
    assert_eq!(document.to_string(), STANDARD.replace("\"a\"", "\"蝶\"").replace("\"a.", "\"蝶."));
    assert_eq!(document.rename_node("蝶", "b"), Err(EditError::IdTaken("b".into())));
    assert_eq!(document.rename_node("蝶", "x.y"), Err(EditError::BadId));
}

#[test]
fn removing_a_node_leaves_no_dangling_wire() {
    let mut document = standard();
    document.remove_node("a");
    assert_eq!(document.node("b").unwrap().wires().count(), 0);
    assert_eq!(document.node("b").unwrap().input("clips"), Some(&json!([3])));
    assert_eq!((document.outputs().count(), document.position("a")), (0, None));
}

#[test]
fn new_nodes_get_free_ids_and_outputs_keep_their_canvas() {
    let mut document = standard();
    assert_eq!([document.add_node("wave"), document.add_node("wave")], ["wave", "wave_2"]);
    document.set_output("big", Some(Wire::new("wave")));
    assert!(document.to_string().contains("\"wire\": \"wave\",\n      \"size\": [8, 8]"));
}

#[test]
fn dependence_is_found_even_through_a_cycle() {
    let document = document(
        json!({ "a": ["loop", { "clip": "@b" }], "b": ["stack", { "clips": ["@a", "@c"] }], "c": ["rect", {}] }),
    );
    assert!(document.depends_on("a", "c") && !document.depends_on("c", "a"));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.flipwire");
    fs::write(&path, "old").unwrap();
    let failed =
        StagedFile::write(&path, |out| out.write_all(b"half").and(Err(std::io::Error::other("disk full"))));
    assert!(failed.is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    let link = folder.path().join("link");
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    standard().save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), STANDARD);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_edit_leaves_clones_alone_and_shares_the_sections_that_it_did_not_touch() {
    let mut first = Document::default();
    let id = first.add_node("tween");
    let text = first.to_string();
    let mut moved = first.clone();
    moved.set_position(&id, [4.0, 5.0]);
    let mut changed = moved.clone();
    changed.set_input(&id, "to", Some(9.into())).unwrap();

    assert_eq!((first.to_string(), moved.node(&id).unwrap().input("to")), (text, None));
    assert!(first.shares_all_but(&moved, &["layout"]) && moved.shares_all_but(&first, &["layout"]));
    assert!(!first.shares_all_but(&moved, &[]) && !changed.shares_all_but(&moved, &["layout"]));
}

#[test]
fn a_section_whose_key_holds_something_else_is_made_and_that_is_kept() {
    let mut document: Document = r#"{ "format": 1, "nodes": {}, "comments": "mine" }"#.parse().unwrap();
    document.set_entry("comments", "first", Some(json!({ "text": "new" })));
    let saved: serde_json::Value = document.to_string().parse().unwrap();
    assert_eq!([&saved["comments"]["first"]["text"], &saved["old_comments"]], ["new", "mine"]);
}
