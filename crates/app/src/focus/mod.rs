//! Switches the window between the game, the workbench, a playtest and the list of the user's levels.

mod address;
mod game;
mod playtest;

pub(super) use address::Address;
use game::GameScreen;
use playtest::Playtest;
use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_schema::Read;

use crate::editor::Draft;
use crate::library::{Link, level_among};
use crate::modes::add_songs;
use crate::my_levels::{MyLevels, MyLevelsExit};
use crate::screens::{Next, loading};
use crate::workbench::{Workbench, WorkbenchExit};
use crate::{Context, Gui, Owner, platform, screens};

/// The part of the program that has the window.
pub(super) enum Focus {
    Game(Box<GameScreen>),
    Workbench(Box<Workbench>),
    Playtest(Playtest),
    MyLevels(Box<MyLevels>),
}

impl Focus {
    pub fn first(context: &mut Context) -> Self {
        if let Some(focus) = (context.launch.owner != Owner::Player).then(|| Self::of_address(context)).flatten() {
            return focus;
        }
        let mut game = GameScreen::new(screens::first(context), None, context);
        let workbench = context.launch.pause_at.take().and_then(|time| {
            let mut workbench = game.open_workbench(context)?;
            workbench.state.transport.run_recorded_input_to(time.nearest_tick());
            Some(workbench)
        });
        workbench.map_or(Self::Game(game), Self::Workbench)
    }

    /// Opens the level that a browser's address holds or names, if it has one.
    fn of_address(context: &mut Context) -> Option<Self> {
        let fragment = platform::address_fragment();
        if Link::is_in(&fragment) {
            return Some(Self::visiting(&fragment, context));
        }
        let draft = context.library.open(&platform::address_option("level")?);
        if draft.is_ok() && platform::address_option("unsaved").is_some() {
            context.notices.push("Your last changes could not be saved. This is the version from before them.".into());
        }
        Some(Self::editing(draft, context))
    }

    fn visiting(address: &str, context: &mut Context) -> Self {
        let scene = Link::read(address).and_then(|link| context.library.visit(link));
        let screen = scene.and_then(|scene| screens::play(scene.into(), context));
        let screen =
            screen.unwrap_or_else(|error| loading::failure(surefoot_draw::msg("This link cannot be opened"), &error));
        Self::Game(GameScreen::new(screen, None, context))
    }

    fn editing(draft: Read<Draft>, context: &mut Context) -> Self {
        match draft.and_then(|draft| Workbench::for_making(draft, context)) {
            Ok(workbench) => Self::Workbench(workbench.into()),
            Err(error) => Self::Game(GameScreen::new(
                loading::failure(surefoot_draw::msg("This level cannot be opened"), &error),
                None,
                context,
            )),
        }
    }

    /// Goes where a screen has asked to. `draft` is kept if the next screen plays the same scene.
    fn after(next: Next, draft: Option<Draft>, context: &mut Context) -> Option<Self> {
        let screen = match (next, draft) {
            (Next::Open(screen), draft) => return Some(Self::Game(GameScreen::new(screen, draft, context))),
            (Next::MyLevels, _) => return Some(Self::MyLevels(MyLevels::open(context).into())),
            (Next::Edit, Some(mut draft)) => {
                context.library.store(&mut draft);
                return Some(Self::editing(Ok(draft), context));
            }
            (Next::Title | Next::Edit, _) => screens::title(context),
            (Next::Stay | Next::Quit, _) => return None,
        };
        Some(Self::Game(GameScreen::new(screen, None, context)))
    }

    pub fn draft(&self) -> Option<&Draft> {
        match self {
            Self::Game(game) => game.draft.as_ref(),
            Self::Workbench(workbench) | Self::Playtest(Playtest { workbench, .. }) => Some(&workbench.state.draft),
            Self::MyLevels(_) => None,
        }
    }

    /// Stores the draft in the library if it belongs there. A slider that is being dragged is stored once it is let go.
    pub fn autosave(&mut self, context: &mut Context, gui: &Gui) {
        match self {
            Self::Game(game) => game.draft.iter_mut().for_each(|draft| context.library.follow(draft)),
            Self::Workbench(workbench) if !gui.is_pointer_down() => context.library.follow(&mut workbench.state.draft),
            _ => {}
        }
    }

    /// Whether it shows the context's notices in panels of its own.
    pub fn shows_notices(&self) -> bool {
        matches!(self, Self::Workbench(_) | Self::MyLevels(_))
    }

    /// Acts on this frame's input, and draws. Returns `None` when the window should close.
    pub fn frame(self, context: &mut Context, gui: &mut Gui, is_closing: bool) -> Option<Self> {
        let mut files = platform::dropped_files(&context.launch.files);
        files.append(&mut context.launch.dropped);
        files.retain(|_| context.launch.owner != Owner::Player);
        match self {
            Self::MyLevels(_) if is_closing => None,
            Self::MyLevels(mut list) => match list.frame(context, gui, &files) {
                None => Some(Self::MyLevels(list)),
                Some(MyLevelsExit::Edit(draft)) => Some(Self::editing(Ok(*draft), context)),
                Some(MyLevelsExit::Visit(address)) => Some(Self::visiting(&address, context)),
                Some(MyLevelsExit::Title) => Self::after(Next::Title, None, context),
            },
            Self::Game(game) => {
                let dropped = open_dropped(files, context);
                game.frame(context, is_closing, dropped)
            }
            Self::Playtest(playtest) if !is_closing && files.is_empty() => Some(playtest.frame(context)),
            Self::Playtest(playtest) => Self::workbench_frame(playtest.end(context), context, gui, is_closing, files),
            Self::Workbench(workbench) => Self::workbench_frame(workbench, context, gui, is_closing, files),
        }
    }

    fn workbench_frame(
        mut workbench: Box<Workbench>,
        context: &mut Context,
        gui: &mut Gui,
        is_closing: bool,
        files: Vec<Location>,
    ) -> Option<Self> {
        let exit = match open_dropped(files, context) {
            Next::Stay => workbench.frame(context, gui, is_closing),
            dropped => workbench.leave(dropped, context),
        };
        match exit {
            None => Some(Self::Workbench(workbench)),
            Some(WorkbenchExit::Playtest(screen)) => Some(Self::Playtest(Playtest::begin(screen, workbench, context))),
            Some(WorkbenchExit::ToGame) => {
                let (session, draft) = workbench.close(context);
                let screen = screens::rejoin(session, context).unwrap_or_else(|_| screens::title(context));
                Self::after(Next::Open(screen), Some(draft), context)
            }
            Some(WorkbenchExit::Away(next)) => {
                workbench.close(context).0.abandon(context);
                Self::after(next, None, context)
            }
        }
    }
}

/// Opens a level from among the dropped files, or else adds the songs among them.
fn open_dropped(files: Vec<Location>, context: &mut Context) -> Next {
    if files.is_empty() {
        return Next::Stay;
    }
    let play = |level: Read<Scene>| level.and_then(|scene| screens::play(scene.into(), context));
    let opened = level_among(&files).map(play).unwrap_or_else(|| Ok(add_songs(files, context)));
    screens::go_to(opened, context)
}
