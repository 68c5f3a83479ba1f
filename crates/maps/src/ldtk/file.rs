//! The parts of an LDtk project that are read. Any field may be missing, since other tools also write these files.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

macro_rules! records {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$meta])* pub $field: $type,)* }
    )*};
}

records! {
    Project { defs: Option<Definitions>, levels: Vec<Level>, worlds: Vec<World>, default_grid_size: Option<f64>, }
    World { levels: Vec<Level>, }
    Definitions { layers: Vec<LayerDef>, entities: Vec<EntityDef>, tilesets: Vec<TilesetDef>, }
    LayerDef {
        uid: i64,
        int_grid_values: Vec<GridValue>,
        parallax_factor_x: f64,
        parallax_factor_y: f64,
        parallax_scaling: bool,
        tile_pivot_x: f64,
        tile_pivot_y: f64,
    }
    GridValue { value: u32, identifier: Option<String>, }
    EntityDef { uid: i64, tile_render_mode: String, tile_opacity: Option<f32>, }
    TilesetDef {
        uid: i64,
        identifier: String,
        rel_path: Option<String>,
        px_wid: f64,
        px_hei: f64,
        tile_grid_size: f64,
        spacing: f64,
        padding: f64,
        enum_tags: Vec<EnumTag>,
    }
    EnumTag { enum_value_id: String, tile_ids: Vec<u32>, }
    Level {
        identifier: String,
        px_wid: f64,
        px_hei: f64,
        #[serde(rename = "__bgColor")] background: String,
        #[serde(rename = "__bgPos")] background_place: Option<BackgroundPlace>,
        bg_pos: Option<String>,
        bg_rel_path: Option<String>,
        external_rel_path: Option<String>,
        field_instances: Vec<Field>,
        /// The layers stay as raw JSON, so that only the requested level's are parsed.
        layer_instances: Option<Box<RawValue>>,
    }
    BackgroundPlace { top_left_px: [f64; 2], scale: [f64; 2], crop_rect: [f64; 4], }
    Field {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__type")] kind: String,
        #[serde(rename = "__value")] value: Value,
        real_editor_values: Option<Vec<Value>>,
    }
    LayerInstance {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__cWid")] columns: u32,
        #[serde(rename = "__gridSize")] grid_size: f64,
        #[serde(rename = "__opacity")] opacity: Option<f32>,
        #[serde(rename = "__pxTotalOffsetX")] offset_x: f64,
        #[serde(rename = "__pxTotalOffsetY")] offset_y: f64,
        #[serde(rename = "__tilesetDefUid")] tileset: Option<i64>,
        layer_def_uid: i64,
        visible: Option<bool>,
        int_grid_csv: Vec<u32>,
        auto_layer_tiles: Vec<TileInstance>,
        grid_tiles: Vec<TileInstance>,
        entity_instances: Vec<Entity>,
    }
    TileInstance { px: [f64; 2], src: Option<[f64; 2]>, t: u32, f: u8, a: Option<f32>, }
    Entity {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__pivot")] pivot: [f64; 2],
        #[serde(rename = "__tile")] tile: Option<TileRect>,
        #[serde(rename = "__tags")] tags: Vec<String>,
        iid: String,
        def_uid: i64,
        px: [f64; 2],
        width: f64,
        height: f64,
        field_instances: Vec<Field>,
    }
    TileRect { tileset_uid: i64, x: f64, y: f64, w: f64, h: f64, }
}
