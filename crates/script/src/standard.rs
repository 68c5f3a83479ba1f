//! The part of Rhai's standard library that scripts get, with the functions that differ between platforms replaced.

use std::sync::{Arc, LazyLock};

use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage, BasicMathPackage,
    BasicStringPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{Array, Dynamic, Engine, FnPtr, FuncRegistration, ImmutableString, Map, Module, Token};

use crate::limits::{self, MAX_TEXT_BYTES};
use crate::{Handle, Outcome, number};

/// The name under which `**` is registered. Rhai's own operator would call the platform's `pow`.
const POWER: &str = "raised_to";
/// The precedence of `**` in Rhai.
const POWER_PRECEDENCE: u8 = 190;

/// The core package is left out, because it has `sleep`.
static LIBRARY: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut module = Module::new();
    ArithmeticPackage::init(&mut module);
    LogicPackage::init(&mut module);
    BasicStringPackage::init(&mut module);
    MoreStringPackage::init(&mut module);
    BasicIteratorPackage::init(&mut module);
    BasicFnPackage::init(&mut module);
    BasicMathPackage::init(&mut module);
    BasicArrayPackage::init(&mut module);
    BasicMapPackage::init(&mut module);
    // Otherwise each call that Rhai has not cached would hash every function of these packages.
    module.register_lazy_functions();
    add_maths(&mut module);
    add_guards(&mut module);
    module.set_native_fn("==", |a: Handle, b: Handle| Ok(a == b));
    module.set_native_fn("!=", |a: Handle, b: Handle| Ok(a != b));
    module.set_custom_type::<Handle>("thing");
    module.into()
});

type Unary = fn(f32) -> f32;
type Binary = fn(f32, f32) -> f32;

const UNARY: [(&str, Unary); 22] = [
    ("sin", libm::sinf),
    ("cos", libm::cosf),
    ("tan", libm::tanf),
    ("asin", libm::asinf),
    ("acos", libm::acosf),
    ("atan", libm::atanf),
    ("sinh", libm::sinhf),
    ("cosh", libm::coshf),
    ("tanh", libm::tanhf),
    ("asinh", libm::asinhf),
    ("acosh", libm::acoshf),
    ("atanh", libm::atanhf),
    ("exp", libm::expf),
    ("ln", libm::logf),
    ("log", libm::log10f),
    ("sqrt", libm::sqrtf),
    ("floor", libm::floorf),
    ("ceiling", libm::ceilf),
    ("round", libm::roundf),
    ("int", libm::truncf),
    ("to_radians", f32::to_radians),
    ("to_degrees", f32::to_degrees),
];

const BINARY: [(&str, Binary); 4] = [
    ("atan", libm::atan2f),
    ("hypot", libm::hypotf),
    ("log", |x, base| libm::logf(x) / libm::logf(base)),
    (POWER, libm::powf),
];

/// Each function takes whole numbers as well as decimals.
fn add_maths(module: &mut Module) {
    for (name, function) in UNARY {
        module.set_native_fn(name, move |x: f32| Ok(function(x)));
        module.set_native_fn(name, move |x: i32| Ok(function(x as f32)));
    }
    for (name, function) in BINARY {
        module.set_native_fn(name, move |a: f32, b: f32| Ok(function(a, b)));
        module.set_native_fn(name, move |a: Dynamic, b: Dynamic| Ok(function(number(&a, name)?, number(&b, name)?)));
    }
    module.set_native_fn(POWER, |base: i32, power: i32| match u32::try_from(power) {
        Ok(power) => base.checked_pow(power).map(Dynamic::from).ok_or(format!("{base} ** {power} is too large").into()),
        Err(_) => Ok(libm::powf(base as f32, power as f32).into()),
    });
    module.set_native_fn("to_int", |whole: i32| Ok(whole));
    module.set_native_fn("to_float", |decimal: f32| Ok(decimal));
}

/// Replaces the functions that could take long, or take much memory, before Rhai's limits saw their result.
fn add_guards(module: &mut Module) {
    let changing = |name| FuncRegistration::new(name).with_purity(false);
    for (name, is_descending) in [("sort", false), ("sort_desc", true)] {
        changing(name).set_into_module(module, move |items: &mut Array| sort(items, is_descending));
    }
    for (name, is_descending) in [("order", false), ("order_desc", true)] {
        module.set_native_fn(name, move |mut items: Array| sort(&mut items, is_descending).map(|()| items));
    }
    changing("replace")
        .set_into_module(module, |text: &mut ImmutableString, old: &str, new: &str| replace(text, old, new));
    changing("replace").set_into_module(module, |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    for name in ["to_string", "to_debug", "print", "debug"] {
        module.set_native_fn(name, |function: FnPtr| Ok(plain_text(&function.into())));
        module.set_native_fn(name, |items: Array| charged(items.into(), |it| format!("{it:?}")));
        module.set_native_fn(name, |map: Map| charged(map.into(), |it| format!("{it:?}")));
    }
    let as_json = |it: &Dynamic| it.read_lock().map(|map| rhai::format_map_as_json(&map)).unwrap_or_default();
    module.set_native_fn("to_json", move |map: Map| charged(map.into(), as_json));
}

fn charged(value: Dynamic, write: impl Fn(&Dynamic) -> String) -> Outcome<String> {
    crate::state::measure(&value).map_err(|clause| format!("a value that is written as text {clause}"))?;
    let text = write(&value);
    limits::charge(text.len() / 4);
    Ok(text)
}

fn sort(items: &mut Array, is_descending: bool) -> Outcome<()> {
    limits::charge(2 * items.len());
    let as_number = |it: &Dynamic| it.as_float().map(f64::from).or(it.as_int().map(f64::from)).ok();
    if items.iter().all(|it| as_number(it).is_some_and(|it| !it.is_nan())) {
        items.sort_by(|a, b| as_number(a).partial_cmp(&as_number(b)).unwrap_or(std::cmp::Ordering::Equal));
    } else if items.iter().all(|it| it.is_string() || it.is_char()) {
        items.sort_by_cached_key(Dynamic::to_string);
    } else {
        return Err("only an array of numbers or of texts can be sorted without a function that compares".into());
    }
    is_descending.then(|| items.reverse());
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Outcome<()> {
    let count = text.matches(old).count();
    limits::charge(count);
    if text.len() - count * old.len() + count * new.len() > MAX_TEXT_BYTES {
        return Err(format!("the text would be longer than the limit of {MAX_TEXT_BYTES} bytes").into());
    }
    *text = text.replace(old, new).into();
    Ok(())
}

/// A value as text. The name of an anonymous function differs between platforms, so it is left out.
pub(crate) fn plain_text(value: &Dynamic) -> String {
    match value.read_lock::<FnPtr>() {
        Some(function) if function.is_anonymous() => "a function".into(),
        _ => value.to_string(),
    }
}

/// An engine with the standard library and the limits, and nothing else.
pub(crate) fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(LIBRARY.clone());
    limits::impose(&mut engine);
    // Code that is made while running could not be checked, and a curried value would be hidden from the hash.
    for symbol in ["eval", "curry", "**="] {
        engine.disable_symbol(symbol);
    }
    engine.register_custom_operator(POWER, POWER_PRECEDENCE).expect("the name is not one of Rhai's symbols");
    #[allow(deprecated, reason = "Rhai marks it as volatile in this way")]
    engine.on_parse_token(
        |token, _, _| if token == Token::PowerOf { Token::Custom(Box::new(POWER.into())) } else { token },
    );
    engine
}
