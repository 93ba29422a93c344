//! Which blocks are kept: the passes, the rules, the models, site chrome and the explanation.

mod authored;
mod boilerplate;
mod explain;
mod model;
mod passes;
mod site_chrome;
mod snapshots;
