//! The open workbench: lays out its panels around the viewport, and executes its commands.

use egui::{CentralPanel, Panel, ScrollArea, Sense, Ui};
use surefoot_draw::colour::*;
use surefoot_draw::{Canvas, font};
use surefoot_engine::sim::PlayStatus;
use surefoot_engine::view::overlay::{OverlayLayer, OverlayLayers};
use surefoot_physics::{Point, Vector};
use surefoot_time::{Seconds, Tick};

use super::camera::WorkbenchCamera;
use super::commands::{Command, Tab};
use super::files::{AfterSave, FileDialogs};
use super::plot::Plot;
use super::sharing::LinkDialog;
use super::state::WorkbenchState;
use super::transport::{SPEEDS, Transport};
use super::tuner::Tuner;
use super::{ModePanel, files, header, layers, sharing, style, timeline};
use crate::controls::Action;
use crate::editor::{Draft, SolverBadge, SolverPreview};
use crate::modes::MODES;
use crate::screens::{Next, Screen};
use crate::session::Session;
use crate::workbench::editing::Editor;
use crate::{Context, Gui, platform};

/// The width of the side panel, in canvas units.
pub(super) const SIDE_WIDTH: f32 = 316.0;

/// How much the scene is dimmed under the overlay, from 0 to 1. It is less than in a game, where no panels explain the
/// overlay.
const DIMMING: f32 = 0.35;

/// Seconds for which a toast is shown.
const TOAST_DURATION: f32 = 6.0;

/// The solver's time per frame, during play and while paused. Raising it finds a route sooner, but drops frames.
const SOLVER_BUDGETS: [Seconds; 2] = [Seconds(0.003), Seconds(0.012)];

pub(crate) enum WorkbenchExit {
    ToGame,
    Playtest(Box<dyn Screen>),
    Away(Next),
}

pub(crate) struct Workbench {
    pub(crate) state: WorkbenchState,
    pub(super) tab: Tab,
    pub(super) camera: WorkbenchCamera,
    plot: Plot,
    tuner: Tuner,
    pub(super) editor: Editor,
    mode_panels: Vec<Box<dyn ModePanel>>,
    dialogs: FileDialogs,
    pub(super) link_dialog: LinkDialog,
    solver_preview: Option<SolverPreview>,
    pub(super) solver_badge: Option<SolverBadge>,
    /// Whether it was opened on one of the user's own levels, and so has no game to go back to.
    pub(super) is_for_making: bool,
    /// Whether the Edit tab shows the timeline in place of the palette.
    is_timeline_unfolded: bool,
    /// Where the playhead was before editing took it to the start.
    pub(super) before_editing: Option<Tick>,
    game_had_overlay: bool,
    /// Whether to go back to the game as soon as the session has reached the playhead.
    is_done: bool,
}

impl Workbench {
    pub(crate) fn open(mut session: Session, draft: Draft, context: &mut Context) -> Self {
        Self {
            camera: WorkbenchCamera::on(&mut session, context.canvas.size),
            state: WorkbenchState { draft, transport: Transport::new(session), toast: None },
            tab: Tab::Tuning,
            plot: Plot::default(),
            tuner: Tuner::default(),
            editor: Editor::default(),
            mode_panels: MODES.iter().filter_map(|mode| Some(mode.panel?())).collect(),
            dialogs: FileDialogs::default(),
            link_dialog: LinkDialog::default(),
            solver_preview: None,
            solver_badge: None,
            is_for_making: false,
            is_timeline_unfolded: false,
            before_editing: None,
            is_done: false,
            game_had_overlay: std::mem::replace(&mut context.launch.overlay, true),
        }
    }

    pub(crate) fn close(mut self, context: &mut Context) -> (Session, Draft) {
        (context.launch.overlay, self.state.transport.session.presenter.is_in_workbench) =
            (self.game_had_overlay, false);
        (self.state.transport.session, self.state.draft)
    }

    pub(crate) fn ask_to_leave(&mut self, next: Next) {
        self.dialogs.ask_to_leave(next);
    }

    /// Leaves for `next`, unless there are unsaved changes to ask about first.
    pub(crate) fn leave(&mut self, next: Next, context: &mut Context) -> Option<WorkbenchExit> {
        self.stop_capturing();
        self.editor.commit_typing(&mut self.state);
        context.library.follow(&mut self.state.draft);
        if !self.state.draft.is_unsaved() {
            return Some(WorkbenchExit::Away(next));
        }
        self.ask_to_leave(next);
        None
    }

    /// Exchanges the workbench's choice of whether to show the overlay for the game's.
    pub(crate) fn swap_overlay(&mut self, context: &mut Context) {
        std::mem::swap(&mut context.launch.overlay, &mut self.game_had_overlay);
    }

    /// Whether the palette is shown, and the keys are the editor's.
    pub(super) fn is_making(&self) -> bool {
        self.tab == Tab::Edit && !self.is_timeline_unfolded && self.state.draft.scene.bases.is_empty()
    }

    pub(crate) fn frame(&mut self, context: &mut Context, gui: &mut Gui, is_closing: bool) -> Option<WorkbenchExit> {
        self.dialogs.write_test(&mut self.state);
        if let Some(exit) = is_closing.then(|| self.leave(Next::Quit, context)).flatten() {
            return Some(exit);
        }
        if !self.mode_panels.iter().any(|panel| panel.is_capturing_input()) && !self.editor.is_dragging() {
            self.state.revise(|draft| {
                files::watch(draft, context);
                Ok(())
            });
        }
        let is_busy = gui.is_typing() || self.dialogs.is_asking(&self.state) || self.link_dialog.is_asking;
        let mut commands = if is_busy { Vec::new() } else { self.keyed_commands(context, gui) };
        // The key that starts play is not also a jump.
        let accepts_input = !is_busy && !gui.modifiers().command && !self.state.transport.is_paused();
        if self.is_making() && !is_busy && !gui.modifiers().command {
            self.pan_with_keys(context);
        }

        let (keys, mut ui) = (gui.keys(), gui.begin(context));
        let egui = ui.ctx().clone();
        let viewport = self.lay_out(&mut ui, context, &mut commands);
        let away = self.dialogs.ask(&egui, &mut self.state, &keys).map(WorkbenchExit::Away);
        self.link_dialog.ask(&egui, &mut self.state, &keys);
        super::controls::take_input_error(&egui).into_iter().for_each(|error| self.state.show_error(error));
        gui.end(ui);

        let away = commands.into_iter().fold(away, |exit, command| exit.or_else(|| self.execute(command, context)));
        self.update_badge(context);
        let has_left = |state: &WorkbenchState| state.transport.session.sim.progress.status == PlayStatus::Left;
        let had_left = has_left(&self.state);
        self.state.transport.frame(context, accepts_input);
        if has_left(&self.state) && !had_left {
            self.state.transport.pause();
            self.state.show_success("The player has gone through a door. Go back to the game to follow them.");
        }
        if self.state.transport.is_paused() {
            self.stop_capturing();
            platform::hide_touch_buttons();
        }
        if let Some(solver_preview) = &mut self.solver_preview {
            let until = platform::now() + SOLVER_BUDGETS[usize::from(self.state.transport.is_paused())];
            solver_preview.update(&self.state.draft.scene, context.dt.min(0.1), || platform::now() < until);
        }
        let whole = std::mem::replace(&mut context.canvas.size, viewport);
        self.draw(context);
        context.canvas.size = whole;
        away.or((self.is_done && !self.state.transport.is_seeking()).then_some(WorkbenchExit::ToGame))
    }

    /// Stops any mode panel that is capturing input. Returns whether one was.
    fn stop_capturing(&mut self) -> bool {
        self.mode_panels.iter_mut().any(|panel| panel.stop_capturing(&mut self.state))
    }

    fn keyed_commands(&self, context: &Context, gui: &Gui) -> Vec<Command> {
        let is_paused = self.state.transport.is_paused();
        let is_free = |key: egui::Key| {
            is_paused || context.saves.settings.keys.action(key.name()).and_then(Action::button).is_none()
        };
        let keys = gui.keys_at(is_free).into_iter();
        let actions = [(Action::Workbench, Command::Close), (Action::Restart, Command::Restart)];
        let bound = actions.into_iter().filter(|(action, _)| context.controls.pressed(*action));
        let keyed = keys.filter_map(|(key, modifiers)| match self.is_making() {
            true => Command::while_editing(key, modifiers),
            false => Command::of(key, modifiers, is_paused),
        });
        keyed.chain(bound.map(|(_, command)| command)).collect()
    }

    /// Lays out the panels. Returns the size of the viewport, which starts at the canvas's top left corner.
    fn lay_out(&mut self, ui: &mut Ui, context: &mut Context, commands: &mut Vec<Command>) -> Vector {
        Panel::right("side").resizable(false).exact_size(SIDE_WIDTH).frame(style::panel()).show(ui, |ui| {
            let own = [(Tab::Tuning, "Tuning"), (Tab::Layers, "Layers"), (Tab::Edit, "Edit")];
            let of_modes = self.mode_panels.iter().enumerate().map(|(index, it)| (Tab::Mode(index), it.title()));
            // A level that is being made has no use for another mode's tab.
            let has_modes = !self.is_for_making || self.state.draft.scene.mode.has_own_player();
            let tabs = Vec::from_iter(own.into_iter().chain(of_modes.filter(|_| has_modes)));
            let exit = if self.is_for_making { ("My levels", Command::MyLevels) } else { ("Close", Command::Close) };
            header::show(ui, &self.state.draft, exit, &tabs, self.tab, commands);
            ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| match self.tab {
                Tab::Tuning if self.mode_panels.iter_mut().any(|panel| panel.tune(ui, &mut self.state)) => {}
                Tab::Tuning => self.tuner.panel(ui, &mut self.state),
                Tab::Layers => layers::panel(ui, context, &mut self.camera),
                Tab::Edit => self.editor.panel(ui, &mut self.state),
                Tab::Mode(index) => self.mode_panels[index].show(ui, &mut self.state, context),
            });
        });
        self.editor.take_focus().into_iter().for_each(|at| self.camera.centre_on(at));
        Panel::bottom(egui::Id::new(self.is_making())).resizable(false).frame(style::panel()).show(ui, |ui| {
            if self.is_making() {
                return self.editor.palette(ui, &self.state.draft.scene, commands);
            }
            if self.tab == Tab::Edit && self.is_timeline_unfolded && ui.button("Back to the palette").clicked() {
                commands.push(Command::FoldTimeline);
            }
            timeline::panel(ui, &mut self.state.transport, &mut self.plot, context, commands);
        });
        let central = CentralPanel::default().frame(egui::Frame::NONE).show(ui, |ui| {
            let response = ui.allocate_rect(ui.max_rect(), Sense::click_and_drag());
            let viewport = Vector::new(response.rect.max.x, response.rect.max.y).sup(&Vector::repeat(1.0));
            let is_editing = self.tab == Tab::Edit;
            let is_taken =
                is_editing && self.editor.handle_pointer(ui, &response, &self.camera.view(viewport), &mut self.state);
            self.camera.handle_pointer(ui, &response, viewport, !is_taken);
            viewport
        });
        central.inner
    }

    /// Switches tabs. Objects are edited at their starting positions, so the Edit tab seeks to tick 0, and leaving it
    /// seeks back.
    pub(super) fn show(&mut self, tab: Tab) {
        let transport = &mut self.state.transport;
        if tab == Tab::Edit && self.tab != tab {
            self.before_editing = Some(transport.playhead());
            transport.seek(Tick(0));
            self.camera.follows = false;
        } else if let Some(tick) = self.before_editing.take_if(|_| tab != Tab::Edit) {
            if transport.playhead() == Tick(0) {
                transport.seek(tick);
            }
            self.camera.follows = true;
        }
        self.tab = tab;
    }

    fn execute(&mut self, command: Command, context: &mut Context) -> Option<WorkbenchExit> {
        if self.stop_capturing() && matches!(command, Command::PlayOrPause | Command::Back) {
            return None;
        }
        self.editor.commit_typing(&mut self.state);
        let WorkbenchState { draft, transport, .. } = &mut self.state;
        match command {
            Command::PlayOrPause | Command::Back if !transport.is_paused() => transport.pause(),
            Command::PlayOrPause => {
                transport.play(context);
                self.camera.follows = true;
            }
            Command::Step(ticks) => transport.step(ticks, context),
            Command::PreviousPress | Command::NextPress => {
                transport.seek_press(command == Command::NextPress);
                self.camera.follows = true;
            }
            Command::First => transport.seek(transport.session.timeline.earliest()),
            Command::Last => transport.seek(transport.end()),
            Command::Review => {
                transport.review();
                self.camera.follows = true;
            }
            Command::Slower => {
                transport.speed = SPEEDS.into_iter().find(|speed| *speed < transport.speed).unwrap_or(1.0)
            }
            Command::Restart => {
                let outcome = transport.restart(draft.scene.clone(), transport.session.timeline.first_beat());
                transport.session.resume(context);
                self.state.report(outcome);
            }
            Command::Follow => self.camera.follows = true,
            Command::Show(tab) => self.show(tab),
            Command::Delete | Command::SelectAll | Command::Copy | Command::Cut | Command::Paste
                if self.tab != Tab::Edit || !draft.scene.bases.is_empty() => {}
            Command::Delete => self.editor.delete(&mut self.state),
            Command::SelectAll => self.editor.select_all(&draft.scene),
            Command::Copy => self.editor.copy(&draft.scene),
            Command::Cut => {
                self.editor.copy(&draft.scene);
                self.editor.delete(&mut self.state);
            }
            Command::Paste => self.editor.paste(&mut self.state),
            Command::Undo | Command::Redo => {
                self.editor.deselect();
                self.state.revise(if command == Command::Undo { Draft::undo } else { Draft::redo });
            }
            Command::Save if draft.is_autosaved() => {
                context.library.store(draft);
                if !draft.is_unsaved() {
                    self.state.show_success("It is saved in My levels, as it is after every change.");
                }
            }
            Command::SaveAs if draft.is_autosaved() => _ = sharing::export(&mut self.state),
            Command::Save => _ = self.dialogs.save(&mut self.state, AfterSave::Nothing, false),
            Command::SaveAs => self.dialogs.ask_for_path(&self.state, AfterSave::Nothing),
            Command::Solve => {
                self.solver_preview = self.solver_preview.is_none().then(|| SolverPreview::new(draft.scene.clone()))
            }
            Command::Record => self.dialogs.record(&mut self.state),
            Command::Back if self.tab == Tab::Edit && self.editor.let_go() => {}
            Command::Back if self.is_for_making => self.show(Tab::Edit),
            Command::Close if self.is_for_making => return self.playtest(None, context),
            Command::Back | Command::Close => {
                self.show(Tab::Tuning);
                self.is_done = true;
            }
            Command::MyLevels => return self.leave(Next::MyLevels, context),
            Command::CopyLink => self.link_dialog.begin(&mut self.state),
            Command::PlayFromStart => return self.playtest(None, context),
            Command::PlayFromPointer => match self.editor.pointer() {
                Some(pointer) => return self.playtest(Some(pointer), context),
                None => self.state.show_error("Point at a place in the level, and press H."),
            },
            Command::UseBrush(brush) => self.editor.use_brush(brush),
            Command::FoldTimeline => {
                self.is_timeline_unfolded ^= true;
                transport.seek(Tick(0));
            }
        }
        None
    }

    fn draw(&mut self, context: &mut Context) {
        let is_making = self.is_making();
        let (transport, viewport) = (&mut self.state.transport, context.canvas.size);
        let (blend, is_paused) = (transport.blend(), transport.is_paused());
        let dt = if is_paused { 0.0 } else { context.dt * transport.speed };
        let session = &mut transport.session;
        self.camera.aim(session, viewport, blend, dt.min(0.1));
        let (view, canvas, is_editing) = (self.camera.view(viewport), &mut context.canvas, self.tab == Tab::Edit);
        session.presenter.draw_world(canvas, &session.sim, blend);
        if context.launch.overlay && !is_editing {
            canvas.dim(DIMMING);
        }
        if let Some(ghost) = transport.ghost.as_ref().filter(|_| !is_editing) {
            ghost.draw(canvas, &view, &session.timeline, &session.sim);
        }
        // When the scene is drawn as bare shapes, only the overlay shows the characters.
        if is_making && !session.presenter.shows_shapes_only(viewport) {
            session.draw_overlay(canvas, blend, OverlayLayers::none(), is_paused);
        } else if context.launch.overlay || session.presenter.shows_shapes_only(viewport) {
            let mut layers = context.saves.settings.layers.clone();
            [OverlayLayer::Cards, OverlayLayer::Support, OverlayLayer::Legend]
                .into_iter()
                .filter(|_| is_editing)
                .for_each(|layer| layers.set(layer, false));
            session.draw_overlay(canvas, blend, layers, is_paused);
        }
        if let Some(solver_preview) = &self.solver_preview {
            solver_preview.draw(canvas, &view);
            let status = canvas.font.fit(&solver_preview.status(), 14.0, viewport.x - 20.0);
            canvas.caption(status, Point::new(10.0, viewport.y - 36.0), 14.0, surefoot_draw::Align::Left, CREAM);
        }
        if is_editing {
            self.editor.draw(canvas, &view, &self.state.draft.scene, session);
        }
        self.solver_badge.iter().for_each(|badge| super::making::draw_badge(canvas, &view, badge));
        self.camera.draw_ruler(canvas, is_making);
        transport.draw_count_in(context);
        files::draw_load_error(&mut context.canvas, &self.state.draft, 10.0);
        if let Some(cause) = context.library.failure(&self.state.draft) {
            let text = format!("Not saved: {cause}. Export this level, or delete others for good in My levels.");
            let lines = context.canvas.font.wrap(&text, files::NOTE_TEXT_SIZE, viewport.x - 120.0);
            files::draw_note(&mut context.canvas, &lines, Point::new(viewport.x / 2.0, 80.0), CORAL);
        }
        context.notices.drain(..).for_each(|notice| self.state.show_toast(notice, STEEL));
        self.draw_toast(&mut context.canvas, context.dt);
    }

    fn draw_toast(&mut self, canvas: &mut Canvas, dt: f32) {
        self.state.toast.take_if(|toast| toast.age > TOAST_DURATION);
        let Some(toast) = &mut self.state.toast else { return };
        toast.age += dt.min(0.1);
        let lines = canvas.font.wrap(&toast.text, files::NOTE_TEXT_SIZE, canvas.size.x - 120.0);
        let top = canvas.size.y - 52.0 - lines.len() as f32 * files::NOTE_TEXT_SIZE * font::LINE_HEIGHT;
        files::draw_note(canvas, &lines, Point::new(canvas.size.x / 2.0, top), toast.colour);
    }
}
