//! The engine as a program of one's own uses it: orders in, and typed outcomes and errors out.

#[allow(dead_code, reason = "its `main` only reads the arguments")]
#[path = "../examples/list_pets.rs"]
mod list_pets;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ocli::engine::{Collected, Collector, Data, Engine, Key, Order, Registration, Settings};
use ocli::error::{Again, Control, Effect, Error, Hint, Kind};
use ocli::world::{Clock, World};
use serde_json::json;

use crate::support::{Reply, Server};

const PETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/openapi.yaml");

#[test]
fn the_example_program_gets_every_page() {
    let server = Server::new(|request| match request.query("cursor") {
        None => Reply::json(200, json!({"items": [{"name": "Biscuit"}], "next_cursor": "b"})),
        Some(_) => Reply::json(200, json!({"items": [{"name": "Mochi"}], "next_cursor": null})),
    });
    assert_eq!(list_pets::available_pets(PETS, &server.url()).unwrap(), ["Biscuit", "Mochi"]);
    let targets: Vec<String> = server.received().into_iter().map(|request| request.target).collect();
    assert_eq!(targets, ["/v1/pets?status=available", "/v1/pets?status=available&cursor=b"]);
}

/// Keeps each pause, and returns from it at once.
struct Skipping(Instant, Mutex<Vec<Duration>>);

impl Clock for Skipping {
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::now()
    }

    fn instant(&self) -> Instant {
        self.0 + self.1.lock().unwrap().iter().sum::<Duration>()
    }

    fn sleep(&self, pause: Duration) {
        self.1.lock().unwrap().extend(Some(pause).filter(|pause| !pause.is_zero()));
    }
}

struct Shelter {
    engine: Engine,
    clock: Arc<Skipping>,
    _home: tempfile::TempDir,
}

impl Shelter {
    fn at(server: &Server) -> Self {
        Self::with_dry_run(server, "0")
    }

    fn with_dry_run(server: &Server, dry_run: &str) -> Self {
        let (home, clock) = (tempfile::tempdir().unwrap(), Arc::new(Skipping(Instant::now(), Mutex::default())));
        let world = World::piped(Default::default(), std::io::sink(), std::io::sink())
            .with_variable("OCLI_HOME", home.path().to_str().unwrap())
            .with_variable("OCLI_S_TOKEN", "sesame-0451")
            .with_variable("OCLI_DRY_RUN", dry_run)
            .with_clock(clock.clone());
        let mut engine = Engine::open(world).unwrap();
        let settings = Settings { base_url: Some(server.url()), ..Settings::default() };
        engine
            .register(&Registration { name: "s".into(), source: PETS.into(), settings, ..Default::default() })
            .unwrap();
        Self { engine, clock, _home: home }
    }

    fn run(&self, name: &str, change: impl FnOnce(&mut Order)) -> Result<Collected, Error> {
        let mut order = Order::new(self.engine.find_in("s", name).unwrap());
        change(&mut order);
        Collector::default().collect(|observer| self.engine.run(&order, observer))
    }
}

#[test]
fn wrong_input_gives_a_fault_for_each_input() {
    let server = Server::ok();
    let given = |order: &mut Order| order.input.data = Data::Value(json!({"status": "lost"}));
    let error = Shelter::at(&server).run("pets.create", given).unwrap_err();
    let inputs: Vec<&str> = error.faults.iter().map(|fault| fault.input.as_ref().unwrap().wire.as_str()).collect();
    assert_eq!((error.kind, error.effect, inputs), (Kind::InvalidInput, Effect::NotSent, vec!["name", "status"]));
    assert!(error.to_string().starts_with("data.name is required; data.status"), "{error}");
    assert!(server.received().is_empty());
}

#[test]
fn an_error_says_what_became_of_the_write() {
    let server = Server::scripted(vec![Reply::json(422, json!({})), Reply::hang_up()]);
    let shelter = Shelter::at(&server);
    let create = |order: &mut Order| {
        order.input.data = Data::Value(json!({"name": "Biscuit"}));
        order.controls.key = Some(Key { given: "k".into(), part: None });
    };
    let effects = [(); 3].map(|()| shelter.run("pets.create", create).unwrap_err().effect);
    assert_eq!((effects, server.received().len()), ([Effect::NotSent, Effect::InDoubt, Effect::InDoubt], 2));
}

#[test]
fn the_dry_run_variable_and_an_empty_key_stop_an_order_unsent() {
    let server = Server::ok();
    let named = |order: &mut Order| order.input.data = Data::Value(json!({"name": "Biscuit"}));
    assert_eq!(Shelter::with_dry_run(&server, "1").run("pets.create", named).unwrap().value["dry_run"], true);
    let unkeyed = |order: &mut Order| order.controls.key = Some(Key { given: " ".into(), part: None });
    assert_eq!(Shelter::at(&server).run("POST /other", unkeyed).unwrap_err().to_string(), "idempotency_key is empty");
    assert!(server.received().is_empty());
}

#[test]
fn a_destructive_order_needs_consent() {
    let server = Server::ok();
    let error = Shelter::at(&server).run("DELETE /pets/1", |_| {}).unwrap_err();
    assert_eq!((error.kind, &error.hint), (Kind::ConfirmationRequired, &Some(Hint::Again(Again::with(Control::Yes)))));
    assert!(server.received().is_empty());
}

#[test]
fn waits_go_through_the_clock_and_an_error_holds_no_secret() {
    let server = Server::new(|request| {
        Reply::json(429, json!({"message": request.header("authorization")})).header("retry-after", "25")
    });
    let shelter = Shelter::at(&server);
    let error = shelter.run("pets.list", |_| {}).unwrap_err();
    assert_eq!(*shelter.clock.1.lock().unwrap(), [Duration::from_secs(25); 2]);
    assert!(format!("{error:?}").contains("Bearer ***") && !format!("{error:?}").contains("sesame"), "{error:?}");
}
