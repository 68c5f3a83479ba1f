use std::sync::{Arc, LazyLock};

use surefoot_files::FileSystem;
use surefoot_schema::{Read, Source};

use crate::{Api, Data, Program, Runner, State, Values};

static API: LazyLock<Api> = LazyLock::new(|| {
    let mut api = Api::new(|_| {});
    api.callback("tick()", "");
    api.callback("touched(other)", "");
    api.function("greet(name)", "", |_: &str| ());
    api
});

fn compile(text: &str) -> Read<Arc<Program>> {
    let source = Source { location: FileSystem::default().on_disk("test.rhai"), text: text.into() };
    Program::compile(source, &API).map(Arc::new)
}

/// Runs `body` as a `tick` that starts on line 2.
fn tick(body: &str) -> Read<State> {
    let (program, mut state) = (compile(&format!("fn tick() {{\n{body}\n}}"))?, State::new(Values::new()).unwrap());
    Runner::default().call(&program, 0, &mut state, None).map_err(|failure| failure.error)?;
    Ok(state)
}

fn value_of(expression: &str) -> Data {
    let state = tick(&format!("this.it = {expression};")).unwrap();
    let Ok(Data::Map(mut entries)) = Data::from_script(&state.value) else { panic!("{state:?}") };
    entries.remove("it").unwrap()
}

#[test]
fn maths_comes_from_libm_and_takes_whole_numbers() {
    assert_eq!(value_of("sin(1)"), Data::Decimal(libm::sinf(1.0)));
    assert_eq!(value_of("sin(0.7)"), Data::Decimal(libm::sinf(0.7)));
    assert_eq!(value_of("atan(1, 2.5)"), Data::Decimal(libm::atan2f(1.0, 2.5)));
    assert_eq!(value_of("2 * 1.1 ** 7"), Data::Decimal(2.0 * libm::powf(1.1, 7.0)));
    assert_eq!(value_of("2 ** 10"), Data::Whole(1024));
    assert_eq!(value_of("[3, 1.5, 2].order()[0]"), Data::Decimal(1.5));
}

#[test]
fn a_clone_of_a_state_shares_no_change_with_it() {
    let program = compile("fn tick() { this.list[0].push(1); }").unwrap();
    let mut state = State::new([("list".into(), Data::List(vec![Data::List(Vec::new())]))].into()).unwrap();
    let before = state.clone();
    Runner::default().call(&program, 0, &mut state, None).unwrap();
    let shown = [&before, &state].map(|it| it.entries(|_| String::new())[0].1.clone());
    assert_eq!(shown, ["[[]]", "[[1]]"]);
}

#[test]
fn every_way_to_run_away_ends_in_an_error_that_names_a_limit() {
    let bodies = [
        "loop {}",
        "loop { try { loop {} } catch {} }",
        "this.tick();",
        "let s = `x`; loop { s += s; }",
        "let s = `x`; s.pad(30000, `x`); s.replace(`x`, s);",
        "let s = ``; s.pad(2000000000, `x`);",
        "let a = []; a.pad(2000000000, 0);",
        "let a = [1]; loop { a += a; }",
        "let a = [0, 0]; loop { a[0] = a; a[1] = a; }",
        "let m = #{}; loop { m.a = m; m.b = m; }",
        "let m = #{}; for i in 0..5000 { m[`${i}`] = i; } this.m = m;",
        "let a = []; for i in 0..4000 { a.push(i * 7919 % 4001); } loop { let b = a; b.sort(); }",
        "let a = []; for i in 0..500 { a = [a]; } loop { a == a; }",
        "let a = []; for i in 0..500 { a = [a]; } loop { a.to_string(); }",
        "let a = []; for i in 0..500 { a = [a]; } loop { #{ a: a }.to_json(); }",
        "let a = []; for i in 0..500 { a = [a]; } this.a = a;",
        "let a = []; loop { a = [a]; }",
        "let a = []; a.pad(4000, 0); loop { `${a}`; }",
    ];
    for body in bodies {
        let error = tick(body).expect_err(body);
        assert!(error.message().contains("limit") && error.place().is_some(), "{body}: {error}");
    }
    for nested in ["(", "[", "-", "if true {"] {
        assert!(compile(&format!("fn tick() {{ {} }}", nested.repeat(100_000))).is_err());
    }
    assert!(compile("loop {}").unwrap_err().message().contains("limit"));
}

#[test]
fn a_script_reaches_no_clock_and_no_file() {
    for body in ["sleep(1);", "timestamp();", "import `other` as other;", "eval(`1`);", "blob(5);"] {
        assert!(tick(body).is_err(), "{body}");
    }
}

#[test]
fn an_error_has_its_line_and_a_fix() {
    let cases = [
        ("this.count += 1;", "`+` cannot take ((), whole number)"),
        ("gret(`a`);", "did you mean `greet`?"),
        ("count += 1;", "write `this.count`"),
        ("greet(`a`).x = 1;", "`()` has no `x`"),
        ("throw `no luck`;", "no luck"),
        ("1 / (2 - 2 * this.len() - 2);", "division by zero"),
    ];
    for (body, wanted) in cases {
        let error = tick(body).expect_err(body);
        assert!(error.in_one_line().contains(wanted), "{error}");
        assert_eq!(error.place().unwrap(), "test.rhai:2", "{error}");
    }
}

#[test]
fn top_level_values_are_constants_and_vars_have_their_comments() {
    let text = "const VARS = #{\n    speed: 2.0, // How fast.\n    at: \"a // b\",\n};\nlet TWICE = VARS.speed * 2;\nfn tick() { this.it = TWICE; }";
    let (program, mut state) = (compile(text).unwrap(), State::new(Values::new()).unwrap());
    Runner::default().call(&program, 0, &mut state, None).unwrap();
    assert_eq!(state.entries(|_| String::new()), [("it".into(), "4.0".into())]);
    assert_eq!(
        Vec::from_iter(program.vars.iter().map(|it| (&*it.name, &*it.help))),
        [("speed", "How fast."), ("at", "")]
    );
}

#[test]
fn mistakes_are_found_without_running() {
    let mistakes = |text| Vec::from_iter(compile(text).unwrap().mistakes().iter().map(|it| it.in_one_line()));
    assert_eq!(mistakes("fn tick() { gret(`a`); }"), ["there is no function called `gret`; did you mean `greet`?"]);
    assert_eq!(
        mistakes("fn tick() { greet(); }"),
        ["`greet` is given the wrong number of arguments; write `greet(name)`"]
    );
    assert_eq!(mistakes("fn touched() {}"), ["nothing calls this `touched`; did you mean `fn touched(other)`?"]);
    assert_eq!(mistakes("fn on_tick() {}"), ["nothing calls this `on_tick`; did you mean `fn tick()`?"]);
    let sound = "fn tock() {} fn tick() { this.tock(); let m = #{ run: |x| x }; m.run(2 ** 3); print(1 in [1]); }";
    assert_eq!(mistakes(sound), [""; 0]);
}
