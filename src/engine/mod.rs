//! The front door. A front end makes an [`Order`], and [`Engine::run`] carries it out: data goes to an
//! [`Observer`] as it comes, and the end is an [`Outcome`] or an [`Error`](crate::error::Error). Nothing
//! here prints, asks or knows a command line.
//!
//! ```
//! use ocli::engine::{Collector, Engine, Mode, Order};
//! use ocli::world::World;
//!
//! # let home = tempfile::tempdir()?;
//! # let home = home.path().to_string_lossy();
//! let engine = Engine::open(World::of_process().with_variable("OCLI_HOME", home))?;
//! let mut order = Order::new(engine.find("feishu.calendar.events.list")?);
//! order.input.params.insert("calendar_id".into(), "primary".into());
//! order.settings.mode = Mode::Mock;
//! let answer = Collector::default().collect(|observer| engine.run(&order, observer))?;
//! assert!(answer.value["data"]["items"].is_array());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod collector;
pub(crate) mod doctor;
pub(crate) mod logins;
mod observer;
mod plan;
pub(crate) mod register;
pub(crate) mod share;
pub(crate) mod trust;
pub(crate) mod via;

use std::sync::{Arc, Mutex};

pub use collector::{Collected, Collector};
pub use observer::{Layout, Observer};
pub use plan::Plan;
pub use register::Registration;

pub use crate::cancellation::Cancellation;
use crate::catalog::Api;
use crate::command::{Command, Selection};
use crate::config::Home;
use crate::error::Result;
#[doc(inline)]
pub use crate::model::{Controls, Identity, Key, Notice, NoticeKind, PageLimits, Risk, Rows, Source, Wait};
use crate::parallel;
use crate::pipeline::Session;
pub use crate::pipeline::{Consent, Mode, Preview, Settings, Watcher, dry_run_report};
pub use crate::request::{Data, GivenFlag, Input, Typed};
use crate::resource::Listings;
use crate::shortcut::library;
pub use crate::transport::{Reply, Response};
use crate::world::World;

/// The registered APIs, their credentials and their policy, as they were configured when it was opened.
/// It keeps a session, with its connections, for each API and settings in use. Threads may share it.
pub struct Engine {
    home: Home,
    sessions: Mutex<Vec<Arc<Session>>>,
    /// Only for the length of a batch is a list read once.
    listings: Option<Arc<Listings>>,
}

/// A command of any tier, with the API that it belongs to. [`Engine::find`] gives one.
#[derive(Clone)]
pub struct Found {
    pub(crate) api: Arc<Api>,
    pub(crate) command: Command,
}

/// One command to carry out.
#[derive(Clone)]
pub struct Order {
    /// Which command.
    pub command: Found,
    /// Its parameters and body.
    pub input: Input,
    /// What is asked of it as a whole, such as every page.
    pub controls: Controls,
    /// How its calls are made, such as under which profile.
    pub settings: Settings,
}

impl Order {
    /// A live order with no input.
    pub fn new(command: Found) -> Self {
        Self { command, input: Input::default(), controls: Controls::default(), settings: Settings::default() }
    }
}

/// How an order ended, where it did not fail.
pub enum Outcome {
    /// The observer has had the data. With no notice, that was the whole, live answer.
    Done(Option<Notice>),
    /// It was a dry run, which would have sent these requests.
    Previewed(Vec<Preview>),
}

impl Engine {
    /// Reads the configuration in the world's `OCLI_HOME`, or else in the user's own folders.
    pub fn open(world: World) -> Result<Self> {
        Home::open(Arc::new(world)).map(Self::at)
    }

    pub(crate) fn at(home: Home) -> Self {
        Self { home, sessions: Mutex::default(), listings: None }
    }

    /// One whose orders share what they list.
    pub(crate) fn sharing(home: Home, listings: Listings) -> Self {
        Self { listings: Some(Arc::new(listings)), ..Self::at(home) }
    }

    /// A command by dotted name or operationId, which may start with an API's name, or as `METHOD /path`.
    pub fn find(&self, name: &str) -> Result<Found> {
        self.selection(None).find(name).map(Found::from)
    }

    /// The same, within the API with this name.
    pub fn find_in(&self, api: &str, name: &str) -> Result<Found> {
        self.selection(Some(api)).find(name).map(Found::from)
    }

    fn selection(&self, api: Option<&str>) -> Selection {
        let (home, api) = (self.home.clone(), api.map(str::to_owned));
        Selection { home, api, spec: None, settings: Settings::default(), headers: Vec::new() }
    }

    /// Checks an order's input, and carries it out.
    pub fn run(&self, order: &Order, observer: &mut dyn Observer) -> Result<Outcome> {
        self.plan(order, observer)?.run(observer)
    }

    /// Only checks an order's input, so that many orders can be checked before any is run. The observer is
    /// asked for the files that the input names, and nothing is sent.
    pub fn plan(&self, order: &Order, observer: &dyn Observer) -> Result<Plan> {
        let mut settings = order.settings.clone();
        if self.home.world.forces_dry_run() && !settings.mode.is_dry() {
            settings.mode = Mode::DryRun;
        }
        Plan::new(
            self.session(&order.command.api, &settings)?,
            order,
            &|path, limit| observer.open(path, limit),
            self.listings.clone(),
        )
    }

    fn session(&self, api: &Arc<Api>, settings: &Settings) -> Result<Arc<Session>> {
        let mut sessions = parallel::lock(&self.sessions);
        if let Some(known) = sessions.iter().find(|known| known.api.is_same(api) && known.settings == *settings) {
            return Ok(Arc::clone(known));
        }
        let session = Arc::new(Session::new(&self.home, Arc::clone(api), settings.clone())?);
        session.check_policy(&|api| library::places(&self.home, api).into_keys().collect())?;
        sessions.push(Arc::clone(&session));
        Ok(session)
    }
}

impl From<(Arc<Api>, Command)> for Found {
    fn from((api, command): (Arc<Api>, Command)) -> Self {
        Self { api, command }
    }
}
