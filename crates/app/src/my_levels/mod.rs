//! My levels: the screen that lists the library.

mod card;

use std::collections::BTreeMap;

use card::Request;
use egui::{Align, CentralPanel, Frame, Key, Layout, Modifiers, Panel, ScrollArea, Ui};
use surefoot_draw::colour::*;
use surefoot_draw::{Bitmap, Colour};
use surefoot_files::Location;
use surefoot_schema::{Read, SceneError};

use crate::controls::Nav;
use crate::editor::Draft;
use crate::library::{Link, Listed, Record, level_among};
use crate::platform::IS_BROWSER;
use crate::workbench::style::{choice, coloured, heading, help, tint};
use crate::workbench::{dialog, style};
use crate::{Context, Gui, platform, thumbnail};

pub(crate) enum MyLevelsExit {
    Edit(Box<Draft>),
    /// Play the level in this link.
    Visit(String),
    Title,
}

#[derive(Clone, PartialEq)]
enum Action {
    New,
    Import,
    PasteLink,
    Back,
    Level(String, Request),
}

enum Question {
    Rename { id: String, name: String },
    DeleteForGood { id: String, name: String },
}

pub(crate) struct MyLevels {
    levels: Vec<Listed>,
    pictures: BTreeMap<String, Result<Bitmap, String>>,
    /// The outcome of the last action.
    status: Option<(String, Colour)>,
    /// The level that was deleted by the last action.
    just_deleted: Option<String>,
    question: Option<Question>,
}

impl MyLevels {
    pub fn open(context: &mut Context) -> Self {
        let (pictures, status, just_deleted, question) = Default::default();
        Self { levels: context.library.list(), pictures, status, just_deleted, question }
    }

    fn records(&self, is_deleted: bool) -> impl Iterator<Item = (&String, &Record)> {
        let readable = self.levels.iter().filter_map(|(id, record)| Some((id, record.as_ref().ok()?)));
        readable.filter(move |(_, record)| record.is_deleted == is_deleted)
    }

    /// Any `dropped` files are imported.
    pub fn frame(&mut self, context: &mut Context, gui: &mut Gui, dropped: &[Location]) -> Option<MyLevelsExit> {
        platform::hide_touch_buttons();
        self.draw_next_picture(context);
        if !dropped.is_empty() {
            let none = || Err(SceneError::plain("that is not a level").help("choose a .toml or .zip file, or a map"));
            let scene = level_among(dropped).unwrap_or_else(none);
            let outcome = scene.and_then(|it| context.library.import(&it).map(|_| "The level is imported.".to_owned()));
            self.report(outcome, context);
        }
        context.notices.drain(..).for_each(|notice| self.status = Some((notice, CREAM)));
        let (keys, mut ui) = (gui.keys(), gui.begin(context));
        let mut action = self.keyed_action(&keys, context).filter(|_| self.question.is_none());
        action = self.lay_out(&mut ui).or(action);
        self.ask(ui.ctx(), &keys, context);
        gui.end(ui);
        self.act(action?, context).unwrap_or_else(|error| {
            self.report(Err(error), context);
            None
        })
    }

    /// One picture is drawn in each frame, so that a long list opens at once.
    fn draw_next_picture(&mut self, context: &Context) {
        let Some((id, record)) = self.records(false).find(|(id, _)| !self.pictures.contains_key(*id)) else { return };
        let picture = record.level.open(&context.launch.files).map_err(|error| error.message().to_owned());
        let picture = picture.and_then(|scene| {
            let (area, pixels) = (thumbnail::overview(&scene), card::PICTURE * context.canvas.scale.clamp(1.0, 2.0));
            thumbnail::of(scene.into(), area, pixels, |_, _| {}).ok_or("it cannot be started".into())
        });
        self.pictures.insert(id.clone(), picture);
    }

    fn keyed_action(&self, keys: &[(Key, Modifiers)], context: &Context) -> Option<Action> {
        let latest = self.records(false).next().map(|(id, _)| Action::Level(id.clone(), Request::Open));
        let keyed = keys.iter().find_map(|(key, modifiers)| match key {
            Key::N => Some(Action::New),
            Key::I => Some(Action::Import),
            Key::Enter => latest.clone().or(Some(Action::New)),
            Key::Z if modifiers.command => Some(Action::Level(self.just_deleted.clone()?, Request::UndoDelete)),
            Key::V if modifiers.command && !IS_BROWSER => Some(Action::PasteLink),
            _ => None,
        });
        keyed.or(context.controls.frame_input().navs.contains(&Nav::Back).then_some(Action::Back))
    }

    fn lay_out(&self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        Panel::top("my levels").frame(style::panel().inner_margin(16.0)).show(ui, |ui| action = self.header(ui));
        CentralPanel::default().frame(Frame::new().fill(tint(WALL)).inner_margin(16.0)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| action = self.list(ui).or(action.take()));
        });
        action
    }

    fn header(&self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        let mut offer = |ui: &mut Ui, text: &str, about: &str, offered: Action| {
            if choice(ui, offered == Action::New, egui::RichText::new(text).size(17.0)).on_hover_text(about).clicked() {
                action = Some(offered);
            }
        };
        ui.spacing_mut().button_padding = egui::vec2(12.0, 6.0);
        ui.horizontal(|ui| {
            ui.label(coloured("My levels", MUSTARD).size(32.0));
            ui.add_space(20.0);
            offer(ui, "New level", "Start with ground, a player and a goal: N", Action::New);
            offer(ui, "Import", "Add a level from a file, which you can also drop here: I", Action::Import);
            if !IS_BROWSER {
                offer(ui, "Paste a link", "Play the level whose link you have copied: Ctrl V", Action::PasteLink);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| offer(ui, "Title menu", "Esc", Action::Back));
        });
        let place =
            if IS_BROWSER { "in this browser. Export a level to keep it elsewhere too" } else { "on this computer" };
        let (text, colour) =
            self.status.clone().unwrap_or((format!("Every change is saved by itself, {place}."), STEEL));
        ui.spacing_mut().button_padding = egui::vec2(7.0, 2.0);
        ui.horizontal_wrapped(|ui| {
            ui.label(coloured(text, colour));
            if let Some(id) = self.just_deleted.clone().filter(|_| ui.button("Undo").clicked()) {
                action = Some(Action::Level(id, Request::UndoDelete));
            }
        });
        action
    }

    fn list(&self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        let mut take = |id: &String, request: Option<Request>| {
            action = request.map(|it| Action::Level(id.clone(), it)).or(action.take())
        };
        let (levels, gap) = (Vec::from_iter(self.records(false)), 12.0);
        for row in levels.chunks(((ui.available_width() + gap) / (card::WIDTH + gap)).max(1.0) as usize) {
            ui.horizontal_top(|ui| {
                for (id, record) in row {
                    take(id, ui.push_id(id, |ui| card::show(ui, record, self.pictures.get(*id))).inner);
                    ui.add_space(gap - ui.spacing().item_spacing.x);
                }
            });
            ui.add_space(gap - ui.spacing().item_spacing.y);
        }
        for (index, (id, record)) in self.records(true).enumerate() {
            (index == 0).then(|| heading(ui, "Deleted"));
            take(id, card::show_deleted(ui, record));
        }
        for (id, cause) in self.levels.iter().filter_map(|(id, record)| Some((id, record.as_ref().err()?))) {
            help(ui, format!("The level {id}.json {cause}. It is kept as it is."));
        }
        if levels.is_empty() {
            ui.vertical_centered(|ui| {
                ui.add_space(140.0);
                ui.label(coloured("You have no levels yet.", CREAM).size(22.0));
                ui.add_space(10.0);
                ui.spacing_mut().button_padding = egui::vec2(24.0, 12.0);
                if choice(ui, true, egui::RichText::new("Make your first level").size(22.0)).clicked() {
                    action = Some(Action::New);
                }
            });
        }
        action
    }

    fn ask(&mut self, egui: &egui::Context, keys: &[(Key, Modifiers)], context: &mut Context) {
        let answer = match &mut self.question {
            Some(Question::Rename { name, .. }) => {
                dialog::show(egui, keys, "Rename", &["Rename", "Cancel"], |ui| dialog::text_field(ui, name))
            }
            Some(Question::DeleteForGood { name, .. }) => {
                dialog::show(egui, keys, "Delete it for good?", &["Delete", "Cancel"], |ui| {
                    ui.label(format!("{name} cannot be brought back after this."));
                })
            }
            None => None,
        };
        let outcome = match (self.question.take_if(|_| answer.is_some()), answer) {
            (Some(Question::Rename { id, name }), Some(0)) if !name.trim().is_empty() => {
                context.library.rename(&id, name.trim()).map(|()| format!("It is now called {}.", name.trim()))
            }
            (Some(Question::DeleteForGood { id, name }), Some(0)) => {
                context.library.delete_for_good(&id).map(|()| format!("{name} is gone for good."))
            }
            _ => return,
        };
        self.report(outcome, context);
    }

    fn report(&mut self, outcome: Read<String>, context: &mut Context) {
        let failed = |error: SceneError| (format!("That did not work: {}.", error.in_one_line()), CORAL);
        self.status = Some(outcome.map_or_else(failed, |text| (text, GREEN)));
        (self.levels, self.just_deleted) = (context.library.list(), None);
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Read<Option<MyLevelsExit>> {
        match action {
            Action::New => return Ok(Some(MyLevelsExit::Edit(context.library.new_level()?.into()))),
            Action::Back => return Ok(Some(MyLevelsExit::Title)),
            Action::Import => {
                self.status = Some(("Choose a level's file, or drop it here.".into(), CREAM));
                context.choose_files();
            }
            Action::PasteLink => {
                let address = macroquad::miniquad::window::clipboard_get().unwrap_or_default();
                return Link::read(&address).map(|_| Some(MyLevelsExit::Visit(address)));
            }
            Action::Level(id, Request::Open) => return Ok(Some(MyLevelsExit::Edit(context.library.open(&id)?.into()))),
            Action::Level(id, request) => self.change(id, request, context)?,
        }
        Ok(None)
    }

    fn change(&mut self, id: String, request: Request, context: &mut Context) -> Read<()> {
        let Record { name, level, .. } = context.library.read(&id)?;
        let text = match request {
            Request::Open => return Ok(()),
            Request::Rename | Request::DeleteForGood => {
                let is_rename = request == Request::Rename;
                self.question =
                    Some(if is_rename { Question::Rename { id, name } } else { Question::DeleteForGood { id, name } });
                return Ok(());
            }
            Request::Duplicate => context.library.duplicate(&id).map(|_| format!("Made a copy of {name}."))?,
            Request::Export => format!("Exported {name} as {}.", level.export(&name)?),
            Request::Delete => context.library.set_deleted(&id, true).map(|()| format!("Deleted {name}."))?,
            Request::UndoDelete => context.library.set_deleted(&id, false).map(|()| format!("{name} is back."))?,
        };
        self.report(Ok(text), context);
        self.just_deleted = (request == Request::Delete).then_some(id);
        Ok(())
    }
}
