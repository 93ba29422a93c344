//! Converts keyword arguments to the crate's options.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use pagepith::{ExtractOptions, ModelOption};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyString};
use serde_json::{Map, Value};

use crate::errors::{PagepithError, to_exception};
use crate::model::{BlockModel, Router};

/// `sites` nests deepest: a host, its `config`, and a field.
const MAX_DEPTH: usize = 4;

/// The options of an extractor, with its Python functions.
pub struct Options {
    pub extract: ExtractOptions,
    pub rules: Vec<(&'static str, Py<PyAny>)>,
    /// Equivalent keyword arguments, which share no mutable object with the caller's.
    pub keywords: Py<PyDict>,
}

impl Options {
    /// Merges `keywords` into `extract`.
    pub fn from_keywords(
        py: Python<'_>,
        mut extract: ExtractOptions,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (mut fields, mut rules, copy) = (Map::new(), Vec::new(), PyDict::new(py));
        for (key, mut value) in keywords.into_iter().flatten() {
            let name = key.to_string();
            if let ("model", Ok(model)) = (&*name, value.cast::<BlockModel>()) {
                extract.model = ModelOption::Loaded(model.get().0.clone());
            } else if let ("router", Ok(router)) = (&*name, value.cast::<Router>()) {
                extract.router = ModelOption::Loaded(router.get().0.clone());
            } else if name == "rules" {
                rules = read_rules(&value)?;
                let functions = PyDict::new(py);
                rules.iter().try_for_each(|(name, function)| functions.set_item(name, function))?;
                value = functions.into_any();
            } else {
                let json = to_json(&name, &value, MAX_DEPTH)?;
                value = pythonize::pythonize(py, &json)?;
                fields.insert(name, json);
            }
            copy.set_item(key, value)?;
        }
        if !fields.is_empty() {
            extract.merge(fields.into()).map_err(to_exception)?;
        }
        Ok(Self { extract, rules, keywords: copy.unbind() })
    }
}

fn read_rules(rules: &Bound<'_, PyAny>) -> PyResult<Vec<(&'static str, Py<PyAny>)>> {
    if rules.is_none() {
        return Ok(Vec::new());
    }
    let build_error = || PyTypeError::new_err("rules: expected a mapping of names to functions");
    let read_rule =
        |item: PyResult<Bound<'_, PyAny>>| match item?.extract::<(String, Bound<PyAny>)>() {
            Ok((name, function)) if function.is_callable() => {
                Ok((intern_name(name), function.unbind()))
            }
            _ => Err(build_error()),
        };
    rules.call_method0("items").map_err(|_| build_error())?.try_iter()?.map(read_rule).collect()
}

/// The log stores names as `&'static str`, so each distinct name is allocated once and never freed.
fn intern_name(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let interned = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(interned);
    interned
}

/// Converts the value of the option `name`, nested at most `max_depth` deep.
fn to_json(name: &str, value: &Bound<'_, PyAny>, max_depth: usize) -> PyResult<Value> {
    let build_type_error = || {
        let type_name = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
        PyTypeError::new_err(format!("{name}: unexpected value of type {type_name}"))
    };
    let convert_item = |item: &Bound<'_, PyAny>| {
        to_json(name, item, max_depth.checked_sub(1).ok_or_else(build_type_error)?)
    };
    if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_string_lossy().into())
    } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
        convert_number(name, value)
    } else if value.hasattr("tolist")? {
        // A NumPy scalar or array.
        convert_item(&value.call_method0("tolist")?)
    } else if value.hasattr("__fspath__")? {
        convert_item(&value.call_method0("__fspath__")?)
    } else if value.hasattr("items")? {
        let items = value.call_method0("items")?.try_iter()?.map(|item| {
            let (key, value): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
            Ok((key.to_string(), convert_item(&value)?))
        });
        items.collect::<PyResult<_>>().map(Value::Object)
    } else if let (Ok(items), false) = (value.try_iter(), value.is_instance_of::<PyBytes>()) {
        items.map(|item| convert_item(&item?)).collect()
    } else {
        Err(build_type_error())
    }
}

fn convert_number(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
    let integer = value.extract::<u64>().map(Value::from);
    integer.or_else(|_| value.extract::<i64>().map(Value::from)).or_else(|_| {
        match value.extract::<f64>() {
            Ok(number) if !number.is_nan() => Ok(number.clamp(f64::MIN, f64::MAX).into()),
            _ => Err(PagepithError::new_err(format!("{name}: expected a finite number"))),
        }
    })
}
