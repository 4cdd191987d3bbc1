//! Rebuilds the program when an example changes, since they are compiled in.

fn main() {
    println!("cargo::rerun-if-changed=../projects");
}
