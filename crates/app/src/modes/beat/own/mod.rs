//! The screens that add, open and remove the player's own songs.

mod intake;
mod level;
pub(super) mod library;
#[cfg(test)]
mod tests;

use intake::Intake;
use level::Pick;
use library::UserSong;
use surefoot_draw::{msg, tr};
use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_modes::beat::import::{ChartInfo, Difficulty, is_chart};
use surefoot_schema::{Read, SceneError};
use surefoot_time::slices::ProgressMeter;

use super::conductor::Speed;
use super::{play, songs};
use crate::menu::Item;
use crate::screens::loading::LoadingText;
use crate::screens::{Next, Screen, loading, picker};
use crate::{Context, platform};

/// The most files whose reasons for being left out are shown. Each is a notice, so raising it delays other notices.
const MAX_REASONS: usize = 3;

/// The speed and the looped section to play with.
type Practice = (Speed, Option<usize>);

fn wait<T: Send + 'static>(
    subject: String,
    work: impl AsyncFnOnce(ProgressMeter) -> T + Send + 'static,
    then: impl Fn(T, &mut Context) -> Read<Box<dyn Screen>> + 'static,
) -> Box<dyn Screen> {
    let text = LoadingText { title: msg("Listening"), subject, failure: msg("No level"), back: msg("Songs") };
    loading::open(text, async move |meter| Ok(work(meter).await), then, |context| Next::Open(songs::menu(context)))
}

/// Words an error for a player: with the file's name in place of its path, and with no advice about the command line.
fn about(file: &Location, error: &SceneError) -> SceneError {
    let text = Some(error.in_one_line()).filter(|text| !text.contains("`surefoot ")).unwrap_or(error.message().into());
    SceneError::plain(text.replace(&file.label(), &file.file_name()))
}

/// Lists the songs among `files`. If there is only one, it is played.
pub(crate) fn add_songs(files: Vec<Location>, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    let subject =
        if let [file] = &files[..] { file.file_name() } else { tr!(context, "{count} files", count = files.len()) };
    let listed = library::songs(&context.saves.settings, &context.launch.files);
    let then = |Intake { songs, left_out }, context: &mut Context| {
        let mut reasons = left_out.iter().map(|(file, error)| about(file, error));
        if let Some(reason) = songs.is_empty().then(|| reasons.next()).flatten() {
            let more = (left_out.len() > 1).then(|| format!(". Nor could the other {} be played.", left_out.len() - 1));
            return Err(SceneError::plain(reason.in_one_line() + more.unwrap_or_default().as_str()));
        }
        context.saves.settings.change(|settings| songs.iter().rev().for_each(|song| song.list(settings)));
        let language = context.language().clone();
        context.notices.extend((songs.len() > 1).then(|| tr!(language, "Added {count} songs.", count = songs.len())));
        context.notices.extend(
            reasons.take(MAX_REASONS).map(|reason| tr!(language, "Left out: {cause}", cause = reason.message())),
        );
        let rest = Vec::from_iter(left_out.iter().skip(MAX_REASONS).map(|(file, _)| file.file_name()));
        context.notices.extend((!rest.is_empty()).then(|| {
            tr!(
                language,
                "Left out {count} more: {files}",
                count = rest.len(),
                files = rest[..rest.len().min(6)].join(", ")
            )
        }));
        Ok(match &songs[..] {
            [song] => open(song.clone(), (Speed::FULL, None), context),
            _ => songs::menu(context),
        })
    };
    wait(subject, async move |meter| intake::sort(files, listed, &meter).await, then)
}

/// Plays a song. A chart with several difficulties first asks which one.
pub(super) fn open(song: UserSong, practice: Practice, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    let (before, subject) = (song.clone(), song.title());
    let then = move |examined: Read<(UserSong, Vec<ChartInfo>)>, context: &mut Context| {
        let (song, charts) = examined.map_err(|error| refuse(&before, &error, context))?;
        context.saves.settings.change(|settings| settings.songs.insert(song.file.label(), song.record.clone()));
        let title = context.saves.scores.change(|scores| {
            let title = scores.claim_song_title(&song.record.id, &song.title());
            level::adopt_ranked_scores(scores, &title, &charts);
            title
        });
        let picks = Vec::from_iter(charts.iter().enumerate().map(|(index, chart)| Pick::Chart(index, chart.clone())));
        if picks.len() < 2 {
            let pick = picks.first().cloned().unwrap_or(Pick::Recording(songs::difficulty(context)));
            return Ok(start(song, pick, &title, practice));
        }
        let items = charts.iter().zip(&picks).map(|(chart, pick)| {
            Item::showing(
                tr!(context, "{chart}, {count} notes", chart = chart.name, count = chart.notes),
                songs::best(&pick.name(&title), context),
            )
        });
        let items = Vec::from_iter(items);
        Ok(picker::open(title.clone(), msg("Which chart?"), items, move |index, context| match index {
            Some(index) => start(song.clone(), picks[index].clone(), &title, practice),
            None => songs::menu(context),
        }))
    };
    wait(subject, async move |_| intake::examine(song, &[]).await, then)
}

fn start(song: UserSong, pick: Pick, title: &str, (speed, section): Practice) -> Box<dyn Screen> {
    let (name, played) = (pick.name(title), song.clone());
    let then = move |level: Read<(Scene, Vec<String>)>, context: &mut Context| {
        let (mut scene, warnings) = level.map_err(|error| refuse(&played, &error, context))?;
        context
            .saves
            .settings
            .change(|settings| settings.songs.get_mut(&played.file.label()).map(|it| it.is_untried = false));
        context.notices.extend(warnings.into_iter().map(|warning| format!("{}: {warning}", played.title())));
        context
            .notices
            .extend(played.record.awaits.as_ref().map(|_| msg("Add its audio, and the chart will take it.").into()));
        (context.launch.adjust)(&mut scene)?;
        play::open(scene.into(), speed, section, context)
    };
    wait(title.into(), async move |meter| level::make(&song, pick, name, &meter).await, then)
}

/// Words the reason that a song cannot be played, and takes it off the list if it never has been.
fn refuse(song: &UserSong, error: &SceneError, context: &mut Context) -> SceneError {
    if song.record.is_untried {
        context.saves.settings.change(|settings| song.unlist(settings));
    }
    about(&song.file, error)
}

/// The song's row in the menu, with a recording's best score at `difficulty`.
pub(super) fn item(song: &UserSong, difficulty: Difficulty, context: &Context) -> Item {
    let claimed = context.saves.scores.song_title(&song.record.id);
    let title = claimed.map_or_else(|| song.title(), String::from);
    let value = match song.record.awaits {
        Some(_) => msg("no audio").into(),
        None if is_chart(&song.file) => msg("chart").into(),
        None if song.record.is_untried && claimed.is_none() => msg("new").into(),
        None => songs::best(&Pick::Recording(difficulty).name(&title), context),
    };
    Item::showing(title, value)
}

pub(super) fn removal_menu(context: &mut Context) -> Box<dyn Screen> {
    let dropped = library::dropped(&context.saves.settings, &context.launch.files);
    let remark = match platform::IS_BROWSER {
        true => msg("The browser's copy is deleted. The scores are kept."),
        false => msg("It only leaves the list. The file and the scores are kept."),
    };
    let items = Vec::from_iter(dropped.iter().map(|song| item(song, songs::difficulty(context), context)));
    picker::open(msg("Remove a song").into(), remark, items, move |index, context| {
        if let Some(song) = index.map(|index| &dropped[index]) {
            context.saves.settings.change(|settings| song.unlist(settings));
            context.notices.push(tr!(context, "Removed {song}.", song = song.title()));
        }
        songs::menu(context)
    })
}
