//! The built-in commands and their own arguments. `after_help` holds each one's examples, a line each,
//! and after a blank line its notes.

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::cli::complete::Shell;

#[derive(Parser)]
#[command(name = "ocli", disable_help_flag = true, disable_help_subcommand = true)]
pub enum BuiltIn {
    /// Call any endpoint, described or not
    #[command(after_help = "ocli api GET /open-apis/calendar/v4/calendars --params '{\"page_size\":50}' --dry-run
ocli api POST /open-apis/im/v1/chats --data '{\"name\":\"Launch\"}' --dry-run

The query is --params JSON, and the body --data JSON, @FILE or -. Choose the API with --api NAME.
Auth, paging, risk, retries and policy are as for a generated command. `api call` is the same.")]
    Api {
        /// METHOD PATH, where PATH is relative to the API's base URL
        #[arg(value_name = "METHOD PATH", required = true)]
        words: Vec<String>,
    },
    /// Run a command by its dotted name or operationId
    #[command(after_help = "ocli run feishu.calendar.events.list --calendar-id primary --dry-run
ocli run feishu.calendar.+agenda --mock")]
    Run {
        /// The name, which may start with an API's; the command's flags follow it
        name: String,
    },
    /// Show what a command takes, returns and needs, or list a group
    #[command(after_help = "ocli schema feishu.calendar
ocli schema feishu.calendar.events.list
ocli schema feishu.calendar.events.create --field start_time

In a shape, * marks a required field, and \"recursive NAME\" a schema that holds itself.")]
    Schema {
        /// A command or a group. Default: the API's top level
        name: Vec<String>,
        /// List every command, the built-in ones too
        #[arg(long)]
        all: bool,
        /// Open one nested field: FLAG.a.b, body.a or response.a
        #[arg(long, value_name = "PATH")]
        field: Option<String>,
    },
    /// Find a command by plain words
    #[command(after_help = "ocli search send a message
ocli search --api feishu --limit 10 list events

It searches the API that --api or `spec use` chose, and every API where none was chosen.")]
    Search {
        /// What you want to do. The first word may be an API's name
        #[arg(required = true)]
        words: Vec<String>,
        /// Search every API
        #[arg(long)]
        all: bool,
        /// How many results
        #[arg(long, value_name = "N", default_value_t = 5)]
        limit: usize,
    },
    /// Add, update, check and remove APIs
    #[command(subcommand, after_help = "ocli spec list\nocli spec add pets openapi.yaml --dry-run")]
    Spec(Spec),
    /// Log in and out, and see who is logged in
    #[command(subcommand, after_help = "ocli auth status\nocli auth login --domain calendar --dry-run")]
    Auth(Auth),
    /// Read and change settings
    #[command(subcommand, after_help = "ocli config list\nocli config set feishu.timeout 60 --dry-run")]
    Config(Config),
    /// Check the way to an API, and say what would mend each fault
    #[command(after_help = "ocli doctor --api feishu --dry-run

It checks the home, the description, the proxy, the connection, TLS, the clock, the base URL and
the credential, with a few GETs. It exits as a call would, with the first fault.")]
    Doctor,
    /// Write the registered APIs, or the one that --api names, into a project's ocli.toml
    #[command(
        after_help = "ocli init --api feishu --dry-run\n\nIt leaves out secrets, and copies files from outside the folder."
    )]
    Init,
    /// Accept the project's ocli.toml, and the files that it names
    #[command(after_help = "ocli trust --help

A terminal shows what it sets up and asks, and a pipe needs --yes. Until then, and after any change
to those files, only the project's policy counts.")]
    Trust,
    /// Run many commands from NDJSON, checking all before sending any
    #[command(after_help = "ocli batch calls.ndjson --dry-run
ocli batch calls.ndjson --concurrency 8 --idempotency-key import-42 --mock

A line in:  {\"id\":1,\"command\":\"NAME\",\"params\":{},\"data\":{},\"idempotency_key\":\"optional\"}
A line out: {\"id\":1,\"ok\":true,\"result\":{}} or {\"id\":1,\"ok\":false,\"error\":{}}
It exits 8 when only part succeeded. With the same --idempotency-key, a rerun sends what is left.
Five failures in a row stop the rest.")]
    Batch {
        /// A file, or - for standard input
        file: String,
        /// How many lines run at once, up to 256
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
        concurrency: u16,
    },
    /// List the writes that were attempted, the oldest first
    #[command(after_help = "ocli audit\nocli audit --api feishu --limit 10 --format table")]
    Audit {
        /// Only the last N
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// Print a shell's completion script
    #[command(after_help = "ocli completion bash\n\nThe script's first comment says how to load it.")]
    Completion {
        /// The shell
        shell: Shell,
    },
    /// Print a SKILL.md that teaches an agent this tool
    #[command(after_help = "ocli skill\nocli skill --output SKILL.md")]
    Skill,
    /// Serve search, schema and call to an MCP client over stdio
    #[command(after_help = "ocli mcp --help

Have the client start `ocli mcp`. Destructive calls work only with `ocli mcp --yes`.
--api, --spec, --profile, --mock and --dry-run hold for every call. It cannot read local files.")]
    Mcp,
}

#[derive(Args)]
pub struct Reading {
    /// An OpenAPI Overlay to apply; may be repeated
    #[arg(long = "overlay", value_name = "FILE")]
    pub overlays: Vec<std::path::PathBuf>,
    /// Let a remote description refer to this other origin; may be repeated
    #[arg(long = "allow-origin", value_name = "URL")]
    pub allowed_origins: Vec<String>,
}

#[derive(Subcommand)]
pub enum Spec {
    /// Register a description under a name, keeping a copy of it
    #[command(after_help = "ocli spec add pets openapi.yaml
ocli spec add pets-local openapi.yaml --base-url http://localhost:8080

A server's address or its docs page is searched. `ocli spec list --available` has the known names.
For a description behind a login, set OCLI_<NAME>_TOKEN or pass --header.")]
    Add {
        /// The first word of its commands
        name: String,
        /// A file, a folder, a URL, or a server's address. Default: the vendor's, by name
        source: Option<String>,
        #[command(flatten)]
        reading: Reading,
    },
    /// List the APIs
    #[command(after_help = "ocli spec list\nocli spec list --available")]
    List {
        /// List those that `spec add` finds by name
        #[arg(long)]
        available: bool,
    },
    /// Show an API's source, servers and security schemes
    #[command(after_help = "ocli spec show feishu")]
    Show {
        /// Default: the default API
        name: Option<String>,
    },
    /// Read an API's description again, keeping its commands' names
    #[command(after_help = "ocli spec update pets --dry-run

It needs --yes to rename commands, to lose most of them, or to let credentials go to a new origin.
The overlays' files are read again, and --overlay replaces them.")]
    Update {
        /// The API
        name: String,
        /// Where to read it from now on. Default: where it came from
        source: Option<String>,
        #[command(flatten)]
        reading: Reading,
        /// Name its commands as a new registration would. The old names go on working
        #[arg(long)]
        rename: bool,
    },
    /// Remove an API with its settings and credentials, but not its policy
    #[command(after_help = "ocli spec remove pets --dry-run")]
    Remove {
        /// The API
        name: String,
    },
    /// Make an API the default, so that its name can be left out
    #[command(after_help = "ocli spec use feishu")]
    Use {
        /// The API
        name: String,
    },
    /// List what was repaired or skipped in a description, and verify its shortcuts
    #[command(after_help = "ocli spec check feishu\n\nIt exits 2 when one of your own shortcuts is broken.")]
    Check {
        /// An API, or a file, folder or URL. Default: the default API
        name: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Flow {
    Code,
    Device,
    Client,
    Password,
    Jwt,
}

#[derive(Args)]
pub struct Login {
    /// Default: the default API
    #[arg(value_name = "API")]
    pub name: Option<String>,
    /// Store the token, or user:password, that is on standard input
    #[arg(long, conflicts_with_all = ["flow", "resume", "scopes", "domains"])]
    pub with_token: bool,
    /// With --with-token: the security scheme that it is for
    #[arg(long, value_name = "NAME", requires = "with_token")]
    pub scheme: Option<String>,
    /// Log in through one of the API's own operations, or "METHOD /path"
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["flow", "resume", "with_token"])]
    pub via: Option<String>,
    /// With --via: the token's place in the reply, such as auth.client_token
    #[arg(long, value_name = "PATH", requires = "via")]
    pub token_at: Option<String>,
    /// Default: device where it is offered, then code
    #[arg(long)]
    pub flow: Option<Flow>,
    /// Ask for a scope; may be repeated
    #[arg(long = "scope", value_name = "SCOPE")]
    pub scopes: Vec<String>,
    /// Ask for a group's scopes, or for `all`; may be repeated
    #[arg(long = "domain", value_name = "GROUP", value_delimiter = ',')]
    pub domains: Vec<String>,
    /// Wait for the approval of a login that has begun
    #[arg(long)]
    pub resume: bool,
    /// With --resume: read the browser's last URL from standard input
    #[arg(long, requires = "resume")]
    pub with_callback: bool,
}

#[derive(Subcommand)]
pub enum Auth {
    /// Log in with OAuth or a password, or store a token
    #[command(after_help = "ocli auth login --domain calendar --dry-run
ocli auth login --as bot --dry-run

OAuth needs OCLI_<API>_CLIENT_ID, and OCLI_<API>_CLIENT_SECRET if the client has one.
A password comes from a prompt, user:password on standard input, or OCLI_<API>_USERNAME and
OCLI_<API>_PASSWORD. With --via, --data and --params give the login's other inputs.
In a pipe OAuth prints a URL for a person to open, and exits; then add --resume.")]
    Login(Login),
    /// Revoke and forget the stored credentials
    #[command(
        after_help = "ocli auth logout --dry-run\n\nA login that cannot be revoked now is kept, unless --yes is given."
    )]
    Logout {
        /// Default: the default API
        #[arg(value_name = "API")]
        name: Option<String>,
    },
    /// Show which credential a call would use, and where it is kept
    #[command(after_help = "ocli auth status\nocli auth status feishu --as bot")]
    Status {
        /// Default: the default API
        #[arg(value_name = "API")]
        name: Option<String>,
    },
    /// Exit 4 unless there is a usable credential with these scopes
    #[command(after_help = "ocli auth check --domain calendar --dry-run

It renews an expired token. Scopes are known only for an OAuth login.")]
    Check {
        /// Default: the default API
        #[arg(value_name = "API")]
        name: Option<String>,
        /// A scope that is needed; may be repeated
        #[arg(long = "scope", value_name = "SCOPE")]
        scopes: Vec<String>,
        /// The scopes that a group's commands need; may be repeated
        #[arg(long = "domain", value_name = "GROUP", value_delimiter = ',')]
        domains: Vec<String>,
    },
    /// List the credentials of every API and profile
    #[command(after_help = "ocli auth list")]
    List,
}

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting
    #[command(after_help = "ocli config get default-api")]
    Get {
        /// API.KEY
        key: String,
    },
    /// Change one setting, of the API or with --profile of a profile
    #[command(after_help = "ocli config set feishu.base-url https://open.larksuite.com --dry-run
ocli config set feishu.default.calendar-id primary --profile work --dry-run
ocli config set feishu.deny 'drive.*, DELETE /*' --dry-run")]
    Set {
        /// API.KEY
        key: String,
        /// Its value
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Remove one setting
    #[command(after_help = "ocli config unset feishu.base-url --dry-run")]
    Unset {
        /// API.KEY
        key: String,
    },
    /// List the settings
    #[command(after_help = "ocli config list")]
    List {
        /// Default: every API
        #[arg(value_name = "API")]
        name: Option<String>,
    },
}
