//! The player's buttons in a session, and the key hints for those that the scene has a use for.

use surefoot_draw::msg;
use surefoot_engine::parts::zone::ZoneKind;
use surefoot_engine::scene::Button;

use super::{Purpose, Session};
use crate::controls::Action;
use crate::controls::touch::{self, Offer};
use crate::pacing::ButtonQueue;
use crate::{Context, Owner};

impl Session {
    /// Queues this frame's button changes. Any press gives the player control.
    pub fn listen(&mut self, context: &mut Context) {
        // The keys stay the same throughout the campaign, although its first levels have no use for Up.
        if self.uses(Action::Up) || self.is_in_campaign(context) {
            context.controls.reserve_up();
        }
        let (frame_input, player) = (context.controls.frame_input(), self.sim.player().map(|player| &player.character));
        let climbs = frame_input.jump_key_also_climbs && player.is_some_and(surefoot_controller::Character::can_climb);
        for (offer, action) in [(Offer::Up, Action::Up), (Offer::Grab, Action::Grab), (Offer::Dash, Action::Dash)] {
            touch::offer(offer, self.uses(action));
        }
        for &(action, is_down) in
            frame_input.changes.iter().filter(|change| !(climbs && **change == (Action::Jump, true)))
        {
            if let Some(button) = action.button().filter(|_| self.uses(action) || !is_down) {
                self.buttons.change(button, is_down);
                if is_down {
                    self.take_over();
                }
            }
        }
    }

    /// Picks up the directions that are held, after a start or a pause. A jump that is already held is not a press.
    pub fn resume(&mut self, context: &Context) {
        self.release_buttons();
        for action in [Action::Left, Action::Right, Action::Down, Action::Up]
            .into_iter()
            .filter(|action| context.controls.holds(*action))
        {
            action.button().into_iter().for_each(|button| self.buttons.change(button, true));
        }
    }

    pub fn release_buttons(&mut self) {
        self.buttons = ButtonQueue::default();
    }

    /// Presses and releases a button that no key is bound to.
    pub fn tap(&mut self, button: Button) {
        [true, false].into_iter().for_each(|is_down| self.buttons.change(button, is_down));
    }

    /// Whether `action` can do anything in this scene.
    pub fn uses(&self, action: Action) -> bool {
        let player = self.sim.player().map(|player| &player.character);
        match action {
            Action::Up => self.use_of_up().is_some(),
            Action::Grab => {
                let has_use = self.sim.stage.parts.switches.has_lever() || self.scene.scripts.use_grab();
                player.is_some_and(|it| it.tuning().grab || has_use)
            }
            Action::Dash => player.is_some_and(|it| it.tuning().dash_distance > 0.0),
            _ => true,
        }
    }

    /// The key hint for Up, if it can do anything in this scene.
    fn use_of_up(&self) -> Option<&'static str> {
        let player = &self.sim.player()?.character;
        let has_water = self.sim.stage.parts.zones.of_kind(ZoneKind::Water).next().is_some();
        let uses = [
            (player.has_anything_to_climb(), msg("climb")),
            (has_water, msg("swim")),
            (player.tuning().grab, msg("aim a throw")),
        ];
        uses.into_iter().find_map(|(is_possible, hint)| is_possible.then_some(hint))
    }

    fn is_in_campaign(&self, context: &Context) -> bool {
        context.launch.owner == Owner::Surefoot && context.game.lists(self.level())
    }

    /// The `common` key hints, with hints for this scene's extra moves inserted after the second.
    pub fn hints<'a>(&self, common: &[(&'a [Action], &'a str)], context: &Context) -> Vec<(&'a [Action], &'a str)> {
        let moves: [(&[Action], &str); 3] = [
            (&[Action::Up], self.use_of_up().unwrap_or_default()),
            (&[Action::Grab], msg("grab")),
            (&[Action::Dash], msg("dash")),
        ];
        let (first, rest) = common.split_at(common.len().min(2));
        let reword = |(actions, what): (&'a [Action], &'a str)| match (self.purpose, actions) {
            (Purpose::Playtest, [Action::Workbench]) => None,
            (Purpose::Game, [Action::Workbench]) if self.is_in_campaign(context) => None,
            (Purpose::Playtest, [Action::Pause]) => Some((actions, msg("back to editing"))),
            (Purpose::Shared, [Action::Workbench]) => Some((actions, msg("remix this level"))),
            _ => Some((actions, what)),
        };
        first
            .iter()
            .copied()
            .chain(moves.into_iter().filter(|(actions, _)| self.uses(actions[0])))
            .chain(rest.iter().copied().filter_map(reword))
            .collect()
    }
}
