//! Every screen at four sizes, in English and in Russian. Set `PICTURES` to a folder to save them as images.

use macroquad::miniquad::KeyCode;
use surefoot_draw::raster::Rasteriser;
use surefoot_draw::{Area, DrawCommand};
use surefoot_physics::Vector;

use super::{SHORT_HOARD, SHORT_LEVEL, SHORT_SONG, Window};
use crate::saves::{Assistance, LevelRecord, ScoreRecord};
use crate::screens;

const SIZES: [[f32; 2]; 4] = [[1280.0, 720.0], [800.0, 480.0], [390.0, 844.0], [844.0, 390.0]];

impl Window {
    /// Checks that each text of the top layer can be read in full, in the player's language.
    fn check(&mut self, name: &str) {
        self.wait(0.2);
        let (canvas, code) =
            (&mut self.context.canvas, self.context.saves.settings.language.clone().unwrap_or_default());
        let name = format!("{name}-{}x{}-{code}", self.size.x, self.size.y);
        if let Some(folder) = std::env::var_os("PICTURES") {
            let path = std::path::Path::new(&folder).join(format!("{name}.png"));
            Rasteriser::default().paint(canvas).unwrap().save_png(path).unwrap();
        }
        let border = self.context.game.look.colours.border;
        let is_dialog = |it: &DrawCommand| matches!(it, DrawCommand::Stroke { closed: true, width, colour, .. } if *colour == border && (width / canvas.point_size() - 3.0).abs() < 0.01);
        let top_layer = canvas.commands.iter().rposition(is_dialog).unwrap_or(0);
        canvas.commands.drain(..top_layer);
        let (texts, language) = (self.texts(), self.context.language());
        for (index, (text, area)) in texts.iter().enumerate() {
            let is_on_screen = area.min.coords.min() >= 0.0 && area.max.coords <= self.size;
            assert!(area.size().y > 13.99 && is_on_screen && !text.ends_with("..."), "{name}: {text:?} at {area:?}");
            let is_untranslated = language.get_filled(text) != *text && text.is_ascii();
            assert!(!is_untranslated, "{name}: {text:?} is in English");
            let covers = |(other, its): &&(String, Area)| other != text && its.grown(-1.0).overlaps(&area.grown(-1.0));
            assert_eq!(texts[..index].iter().find(covers), None, "{name}: it covers {text:?}");
        }
    }
}

fn in_each_layout(visit: impl Fn(&mut Window)) {
    let mut window = Window::new();
    window.context.saves.scores.change(|scores| {
        for (board, score) in
            ["House Hoard", "Hoard", "Hoard of 2027-01-09", "Midnight Express"].into_iter().zip(12_345..)
        {
            (0..5).for_each(|place| {
                _ = scores.add(board, ScoreRecord { score: score >> place, seed: 1, detail: "104.5 m".into() })
            });
        }
        scores.finish_level("A Step Up", LevelRecord { seconds: 31.5, pickups: 1 }, Assistance::Unassisted);
        scores.finish_level("Dead Weight", LevelRecord { seconds: 131.5, pickups: 1 }, Assistance::Assisted);
    });
    for (size, code) in SIZES.into_iter().flat_map(|size| ["en", "ru"].map(|code| (size, code))) {
        window.context.saves.settings.change(|settings| settings.language = Some(code.into()));
        window.size = Vector::from(size);
        visit(&mut window);
    }
}

#[test]
fn the_menus_fit() {
    in_each_layout(|window| {
        for (entry, name) in
            [("Best scores", "scores"), ("Settings", "settings"), ("Beat", "songs"), ("Levels", "levels")]
        {
            window.screen = screens::title(&mut window.context);
            window.check("title");
            window.choose(entry);
            window.check(name);
            if name != "levels" {
                window.press(KeyCode::Up);
                window.check(&format!("{name}-end"));
            }
        }
        window.screen = screens::calibration::open(&mut window.context);
        window.check("calibration");
    });
}

#[test]
fn a_level_and_its_menus_fit() {
    in_each_layout(|window| {
        window.play(
            "name = 'Bringing Down the House'\nabout = 'Push the crates under the ledge, and climb them before the roof falls in.'
            player = { grab = true, dash_distance = 3, health = 3 }\nbody = [{ at = [0, -0.5], size = [60, 1] }]
            sign = [{ at = [2, 3], text = 'Mind the gap' }]\nzone = [{ kind = 'goal', at = [9, 1] }, { kind = 'pickup', at = [5, 3] }]",
        );
        window.check("level");
        window.press(KeyCode::Escape);
        window.check("pause");
        window.choose("Assists");
        window.check("assists");
        window.play(SHORT_LEVEL);
        window.wait(3.0);
        window.check("finish");
    });
}

#[test]
fn hoard_and_a_song_fit() {
    in_each_layout(|window| {
        window.screen = screens::title(&mut window.context);
        window.choose("Daily Hoard");
        window.wait(1.0);
        crate::menu::draw_notice(
            &mut window.context.canvas,
            "No sound device was found, so the game plays in silence.",
        );
        window.check("hoard");
        window.play(SHORT_HOARD);
        window.wait_for("Climb again");
        window.wait(1.0);
        window.check("hoard-results");
        window.play(SHORT_SONG);
        window.check("song");
        window.finish_song();
        window.check("song-results");
    });
}
