pub(super) struct Sound;
impl Sound {
    pub fn open() -> Self {
        Self
    }
    pub fn set_volumes(&mut self, _: f32, _: f32) {}
    pub fn play_effect(&mut self, _: crate::music::Effect, _: f32, _: f32) {}
    pub fn play_loop(&mut self, _: &str) {}
    pub fn update(&mut self) {}
    pub fn take_notice(&mut self) -> Option<String> {
        None
    }
}
