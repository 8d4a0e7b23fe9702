//! A batch's words for what the engine speaks of. A line has its own input and key; the rest are the flags of
//! the batch as a whole.

use crate::error::{Again, Control, Name, Plain, Setting, Spelling, Task};

#[derive(Clone, Copy)]
pub struct Words<'a> {
    /// The spelling of the command that runs the batch.
    pub command_line: &'a dyn Spelling,
    /// For rows: the heading of each flag that has a column.
    pub columns: Option<&'a [(String, String)]>,
}

fn is_in_a_line(name: &Name) -> bool {
    use Control::*;
    matches!(
        name,
        Name::Input(_)
            | Name::Control(
                Params | Data | IdempotencyKey | Wait | WaitUntil | WaitFail | WaitTimeout | MatchOn | EditWith
            )
    )
}

impl Spelling for Words<'_> {
    fn setting(&self, setting: &Setting) -> String {
        if let Some(columns) = self.columns {
            let flag = setting.name.flag();
            let column = columns
                .iter()
                .find(|(own, _)| own == flag)
                .or_else(|| columns.iter().find(|(own, _)| own.starts_with(&format!("{flag}."))));
            let value = setting.value.as_ref().map(|value| format!(" set to {value:?}")).unwrap_or_default();
            return column.map_or_else(
                || self.command_line.setting(setting),
                |(_, heading)| format!("column {heading:?}{value}"),
            );
        }
        match setting.name {
            ref name if is_in_a_line(name) => Plain.setting(setting),
            Name::Control(Control::Help) => "ocli schema NAME".to_owned(),
            // The batch's own would hold the lines' outcomes.
            Name::Control(Control::Output) => "a command of its own, outside the batch".to_owned(),
            _ => self.command_line.setting(setting),
        }
    }

    fn task(&self, task: &Task) -> String {
        match task {
            Task::CallRaw(..) => Plain.task(task),
            _ => self.command_line.task(task),
        }
    }

    fn task_alone(&self, task: &Task) -> String {
        match task {
            Task::CallRaw(..) => Plain.task_alone(task),
            _ => self.command_line.task_alone(task),
        }
    }

    fn again(&self, again: &Again) -> Option<String> {
        match again {
            Again::With(_) | Again::Raw { .. } if self.columns.is_some() => self.command_line.again(again),
            Again::With(setting) if !is_in_a_line(&setting.name) => {
                Some(format!("Send this line again, in a batch that is run with {}.", self.setting(setting)))
            }
            _ => Plain::sentence(again, self),
        }
    }
}
