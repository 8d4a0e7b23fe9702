//! A command with its input checked, ready to be previewed or run.

use std::sync::Arc;

use serde_json::Value;

use super::Command;
use crate::error::{Error, Kind, Result};
use crate::model::{Call, Controls, Notice, PageLimits, Risk};
use crate::pipeline::paging::Sink;
use crate::pipeline::{Preview, Session};
use crate::request::{self, Input, Opener};
use crate::shortcut::{Finished, Run};

pub enum Job {
    Single(Call),
    AllPages(Call, PageLimits),
    Shortcut(Box<Run>),
}

/// A whole result in memory, for batch lines and MCP.
pub struct Outcome {
    pub value: Value,
    pub notice: Option<Notice>,
}

impl Job {
    pub fn bind(
        session: &Session,
        command: &Command,
        input: &Input,
        controls: &Controls,
        open: Opener,
    ) -> Result<Self> {
        let mut call = match command {
            Command::Generated(operation) => session.binder(open).bind(operation, input)?,
            Command::Raw { method, path } => {
                let mut input = input.clone();
                let (operation, url) =
                    request::locate_raw(&session.api, &session.auth.servers, method, path, &mut input.params)?;
                session.binder(open).bind_raw(&operation, url, &input)?
            }
            Command::Shortcut(shortcut) => {
                let run = Run::new(session, Arc::clone(shortcut), input, open, controls.clone())?;
                return Ok(Self::Shortcut(Box::new(run)));
            }
        };
        (call.key, call.confirmed, call.if_not_exists) =
            (controls.key.clone(), controls.confirmed, controls.if_not_exists);
        Ok(if controls.all_pages { Self::AllPages(call, controls.pages) } else { Self::Single(call) })
    }

    pub fn preview(&self, session: &Session) -> Result<Vec<Preview>> {
        match self {
            Self::Single(call) => Ok(vec![session.preview(call, true)?]),
            Self::AllPages(call, _) => Ok(vec![session.preview(&session.first_page(call)?, true)?]),
            Self::Shortcut(run) => run.rehearse(session),
        }
    }

    /// Applies every check that needs nothing sent, and gives the highest risk.
    pub fn check(&self, session: &Session) -> Result<Risk> {
        match self {
            Self::Single(call) => session.check(call),
            _ => Ok(self.preview(session)?.iter().map(|preview| preview.risk).max().unwrap_or_default()),
        }
    }

    pub fn is_paged(&self) -> bool {
        matches!(self, Self::AllPages(..)) || matches!(self, Self::Shortcut(run) if run.is_paged())
    }

    pub fn all_pages(&self, session: &Session, sink: Sink) -> Result<Option<Notice>> {
        match self {
            Self::Single(call) => session.all_pages(call, PageLimits::default(), sink),
            Self::AllPages(call, limits) => session.all_pages(call, *limits, sink),
            Self::Shortcut(run) => run.all_pages(session, sink),
        }
    }

    /// The columns that a table of its result shows.
    pub fn columns(&self) -> &[String] {
        match self {
            Self::Single(call) | Self::AllPages(call, _) => &call.operation.columns,
            Self::Shortcut(run) => &run.shortcut.file.columns,
        }
    }

    pub fn collect(&self, session: &Session) -> Result<Outcome> {
        let whole = |reply: &mut crate::transport::Reply| {
            reply.value().map_err(|cause| {
                Error::new(Kind::Incomplete, cause).within("the call succeeded, but its reply is lost")
            })
        };
        match self {
            _ if self.is_paged() => {
                let mut all = Vec::new();
                let notice = self.all_pages(session, &mut |items, _| {
                    all.extend(items);
                    Ok(())
                });
                Ok(Outcome { notice: notice.map_err(Error::without_pages)?, value: all.into() })
            }
            Self::Single(call) | Self::AllPages(call, _) => {
                let mut reply = session.send(call)?;
                let value = whole(&mut reply)?;
                Ok(Outcome { value, notice: reply.notice.take().or_else(|| session.page_notice(call, &reply)) })
            }
            Self::Shortcut(run) => match run.execute(session)? {
                Finished::Value(value, notice) => Ok(Outcome { value: *value, notice }),
                Finished::Download(mut reply) => Ok(Outcome { value: whole(&mut reply)?, notice: reply.notice }),
            },
        }
    }
}
