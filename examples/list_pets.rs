//! Registers a description and prints every page of a list, with ocli as a library.
//!
//! ```text
//! cargo run --example list_pets -- docs/examples/openapi.yaml http://localhost:8080
//! ```

use ocli::engine::{Collector, Engine, Order, Registration, Settings};
use ocli::world::World;

/// The names of the pets that can be adopted.
pub fn available_pets(description: &str, server: &str) -> Result<Vec<String>, Box<dyn std::error::Error>> {
    // A home of its own leaves the user's APIs and logins alone.
    let home = tempfile::tempdir()?;
    let mut engine = Engine::open(World::of_process().with_variable("OCLI_HOME", home.path().to_string_lossy()))?;
    engine.register(&Registration {
        name: "shelter".to_owned(),
        source: description.to_owned(),
        settings: Settings { base_url: Some(server.to_owned()), ..Settings::default() },
        ..Registration::default()
    })?;

    let mut order = Order::new(engine.find("shelter.pets.list")?);
    order.input.params.insert("status".to_owned(), "available".into());
    order.controls.all_pages = true;
    let answer = Collector::default().collect(|observer| engine.run(&order, observer))?;
    if let Some(notice) = answer.notice {
        return Err(format!("this is not the whole list: {:?}", notice.kind).into());
    }
    let pets = answer.value.as_array().into_iter().flatten();
    Ok(pets.filter_map(|pet| pet["name"].as_str().map(str::to_owned)).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [description, server] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give a description and the URL of its server".into());
    };
    available_pets(description, server)?.iter().for_each(|name| println!("{name}"));
    Ok(())
}
