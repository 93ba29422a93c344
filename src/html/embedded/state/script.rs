//! Finds the literals in a script's statements.

use super::literal::{Parser, is_name_byte, split_string, unescape_string};
use super::{NULL, Value, ValueId};

/// A function whose body is being read.
struct OpenFunction {
    /// The number of open blocks outside the body.
    block_depth: usize,
    /// The values that stand for its parameters.
    parameters: Vec<ValueId>,
}

/// Adds every assigned, returned or passed literal of the script to the roots of the state.
pub(super) fn read_statements(mut parser: Parser<'_, '_>) {
    let (mut functions, mut block_depth) = (Vec::<OpenFunction>::new(), 0usize);
    let mut previous_byte = b';';
    while let Some(byte) = parser.peek() {
        // `-` ends the HTML comment opener that some servers put around JSON.
        let expects_value = matches!(previous_byte, b'(' | b',' | b'=' | b'|' | b'?' | b'-');
        match byte {
            b'f' if parser.is_at_function() => {
                functions
                    .push(OpenFunction { block_depth, parameters: read_parameters(&mut parser) });
            }
            b'{' | b'[' | b'"' | b'\'' | b'`' if expects_value => read_root(&mut parser),
            _ if is_name_byte(byte) => read_root(&mut parser),
            _ => {
                parser.skip_token();
                block_depth += usize::from(byte == b'{');
                if byte == b'}' {
                    block_depth = block_depth.saturating_sub(1);
                    if let Some(function) = functions.pop_if(|it| it.block_depth == block_depth) {
                        bind_arguments(&mut parser, &function.parameters);
                    }
                }
            }
        }
        previous_byte = byte;
    }
}

fn read_root(parser: &mut Parser<'_, '_>) {
    let value = parser.parse_value();
    let value = parser.state.decode(value);
    if matches!(parser.state.get_value(value), Value::Array(_) | Value::Object(_)) {
        parser.state.roots.push(value);
    }
}

/// Consumes a function's header, and declares a variable for each parameter.
fn read_parameters(parser: &mut Parser<'_, '_>) -> Vec<ValueId> {
    let (_keyword, _function_name) = (parser.parse_name(), parser.parse_name());
    let mut parameters = Vec::new();
    while parser.consume(if parameters.is_empty() { b'(' } else { b',' }) {
        let (name, parameter) = (parser.parse_name(), parser.state.add_value(Value::Null));
        parser.variables.insert(name, parameter);
        parameters.push(parameter);
    }
    parameters
}

/// Binds `parameters` to the arguments of an immediately invoked function. Nuxt 2 passes every
/// repeated value this way.
fn bind_arguments(parser: &mut Parser<'_, '_>, parameters: &[ValueId]) {
    parser.consume(b')');
    if parser.peek() != Some(b'(') {
        return;
    }
    for (parameter, argument) in parameters.iter().zip(parser.parse_list(b')')) {
        let parameter = &mut parser.state.values[*parameter as usize];
        if matches!(parameter, Value::Null) && argument != NULL {
            *parameter = Value::Alias(argument);
        }
    }
}

/// Appends the text that the Next.js script `source` pushes to the flight data stream.
pub(super) fn append_flight_chunks(mut source: &str, flight_data: &mut String) {
    while let Some((_, arguments)) = source.split_once("push([1,") {
        source = arguments.trim_start();
        if source.starts_with('"') {
            let (text, length) = split_string(source);
            flight_data.push_str(&unescape_string(text));
            source = &source[length..];
        }
    }
}
