//! Search quality, on model-labelled queries. Ranking is tuned on `tune.tsv` only.

use std::collections::HashMap;

use super::{rows, vendor};
use crate::support::Server;
use crate::survey::Survey;

/// The percentages of queries whose right command is first, and is in the top five.
fn measure(queries: &str, shows_misses: bool) -> (usize, usize) {
    let (survey, server, mut apis) = (Survey::new(), Server::ok(), HashMap::new());
    let mut ranks = Vec::new();
    for row in rows(queries) {
        let (api, query, right) = (row[0], row[1], row[2].split(" | ").collect::<Vec<_>>());
        let commands = apis.entry(api).or_insert_with(|| survey.add(api, &vendor(api).source, &server.url()).unwrap());
        let is_right = |hit: &serde_json::Value| {
            let command = commands.iter().find(|command| command["name"] == hit["name"]).unwrap();
            let route = format!(
                "{} {}",
                command["method"].as_str().unwrap_or_default(),
                command["path"].as_str().unwrap_or_default()
            );
            right.contains(&route.as_str()) || right.contains(&hit["name"].as_str().unwrap())
        };
        let hits = survey.json(&["search", "--api", api, query]).unwrap();
        let rank = hits.as_array().unwrap().iter().position(is_right);
        if shows_misses && rank != Some(0) {
            println!(
                "{api}: {query}: {rank:?} in {:?}",
                hits.as_array().unwrap().iter().map(|hit| hit["name"].as_str().unwrap()).collect::<Vec<_>>()
            );
        }
        ranks.push(rank);
    }
    let share = |count: usize| count * 100 / ranks.len();
    (share(ranks.iter().filter(|rank| **rank == Some(0)).count()), share(ranks.iter().flatten().count()))
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn tuning_queries_find_their_command() {
    let (first, top_five) = measure(include_str!("../search/tune.tsv"), true);
    println!("tuning queries: first {first}%, top five {top_five}%");
    // A floor against regressions. Many of these share no word with their command, on purpose.
    assert!(first >= 60 && top_five >= 78);
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn held_out_queries_find_their_command() {
    let (first, top_five) = measure(include_str!("../search/held-out.tsv"), false);
    println!("held-out queries: first {first}%, top five {top_five}%");
    assert!(first >= 70 && top_five >= 90);
}
