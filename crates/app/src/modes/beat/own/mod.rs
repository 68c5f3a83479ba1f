//! The loading screen that is shown while one of the player's songs is made into a level.

use surefoot_engine::scene::Scene;

use super::conductor::Speed;
use super::library::UserSong;
use super::{play, songs};
use crate::Context;
use crate::screens::loading::LoadingText;
use crate::screens::{Next, Screen, loading};

pub(super) fn open(song: UserSong, speed: Speed, section: Option<usize>, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    let (difficulty, title) = (songs::difficulty(context), song.title.clone());
    let text = LoadingText { title: "Listening", subject: title.clone(), failure: "No level", back: "Songs" };
    let start = move |(mut scene, warnings): (Scene, Vec<String>), context: &mut Context| {
        context.notices.extend(warnings.into_iter().map(|warning| format!("{title}: {warning}")));
        (context.launch.adjust)(&mut scene)?;
        play::open(scene.into(), speed, section, context)
    };
    let import = async move |meter| song.level(difficulty, &meter).await;
    loading::open(text, import, start, |context| Next::Open(songs::menu(context)))
}
