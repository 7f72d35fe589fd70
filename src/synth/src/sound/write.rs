//! Writes a sound, by changing a text in just those places where it says something else. So a file
//! that is saved again keeps its comments, and a new one has only what differs from the defaults.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Key, Table, TableLike, Value};

use super::{About, FORMAT, Link, Part, Sound};
use crate::params::table::{Global, Mix, Mode, Scene, Whole};
use crate::params::{Domain, MODULATORS, Param, Section};
use crate::patch::DataKey;

impl Sound {
    /// The sound as text, which [`from_toml`](Self::from_toml) reads back.
    pub fn to_toml(&self) -> String {
        self.write(DocumentMut::new(), &Self::default())
    }

    /// The same with the comments and the spelling of `text`, if that is a sound too.
    pub fn to_toml_over(&self, text: &str) -> String {
        let fresh = self.to_toml();
        let old = text.parse().ok().zip(Self::from_toml(text).ok());
        let is_right = |text: &String| Self::from_toml(text).is_ok_and(|it| it.to_toml() == fresh);
        old.map(|(document, old)| self.write(document, &old)).filter(is_right).unwrap_or(fresh)
    }

    /// `old` is what the document says so far.
    fn write(&self, mut document: DocumentMut, old: &Self) -> String {
        let root = document.as_table_mut();
        set(root, "format", i64::from(FORMAT).into());
        let (whole, of_scene) = Param::of_scene()[..self.values.len()].split_at(Whole::ALL.len());
        for param in whole.iter().filter(|it| self.get(it.id()) != old.get(it.id())) {
            set(root, param.key(), spelled(param, self.get(param.id())));
        }
        let tables = take(root, "part").and_then(|(_, item)| item.into_array_of_tables().ok());
        if tables.is_none() && !self.is_scene() {
            self.parts[0].write(root, &old.parts[0], "name");
        } else {
            let tables = tables.map_or_else(|| vec![lower(root)], Vec::from_iter);
            self.about.write(root, &old.about, "name");
            let is_moved = take(root, "volume").is_some();
            for param in of_scene {
                if is_moved && param.id() == Scene::Volume.of(0)
                    || self.get(param.id()) != old.get(param.id())
                {
                    set(root, param.key(), spelled(param, self.get(param.id())));
                }
            }
            if self.macros != old.macros {
                let count = self
                    .macros
                    .iter()
                    .rposition(|name| !name.is_empty())
                    .map_or(0, |last| last + 1);
                set(root, "macros", Value::from_iter(&self.macros[..count]).into());
            }
            root.insert("part", self.write_parts(tables, old).into());
            self.write_links(root, old);
        }
        if self.timeline != old.timeline {
            self.write_timeline(root);
        }
        renumber(root, &mut 0);
        document.to_string()
    }

    /// Each part takes over the table of the old one with its name. The first takes that of a preset.
    fn write_parts(&self, tables: Vec<Table>, old: &Self) -> ArrayOfTables {
        let mut unused = Vec::from_iter(old.parts.iter().zip(tables));
        let write = |part: &Part| {
            let is_its = |(was, _): &(&Part, _)| was.name == part.name || !old.is_scene();
            let (blank, found) = (Part::default(), unused.iter().position(is_its));
            let (was, mut table) = found.map_or((&blank, Table::new()), |at| unused.remove(at));
            unpack(&mut table);
            set(&mut table, "name", part.name.as_str().into());
            for &field in
                Mix::FIELDS.iter().filter(|&&it| part.mix[it as usize] != was.mix[it as usize])
            {
                let param = field.of(0).param();
                set(&mut table, param.name(), spelled(param, part.mix[field as usize]));
            }
            part.write(&mut table, was, "title");
            if part.mix[Mix::Key as usize] > 0.0 && part.patch.mode() != Mode::Keys {
                set(
                    &mut table,
                    "mode",
                    spelled(Global::Mode.of(0).param(), part.patch.get(Global::Mode)),
                );
            }
            if table.len() <= 2 && table.iter().all(|(key, _)| ["name", "level"].contains(&key)) {
                set(&mut table, "title", "".into());
            }
            table
        };
        self.parts.iter().map(write).collect()
    }

    /// A link that has not changed keeps its table.
    fn write_links(&self, root: &mut Table, old: &Self) {
        if self.modulators != old.modulators {
            take(root, "modulators");
            let times = self.modulators.iter().map(|it| (&it.name, literal(it.seconds)));
            root.extend(
                [("modulators", Table::from_iter(times))].into_iter().filter(|it| !it.1.is_empty()),
            );
        }
        let described = |sound: &Self, link: &Link| {
            let points = link.points.iter().map(|(place, offset)| format!("[{place}, {offset}]"));
            [sound.driver_name(link.from), sound.key(link.to), list(points.collect())]
        };
        if self
            .links
            .iter()
            .map(|it| described(self, it))
            .eq(old.links.iter().map(|it| described(old, it)))
        {
            return;
        }
        let tables = take(root, "link").and_then(|(_, item)| item.into_array_of_tables().ok());
        let mut unused = Vec::from_iter(
            old.links.iter().map(|it| described(old, it)).zip(tables.unwrap_or_default()),
        );
        let write = |link: &Link| {
            let wanted = described(self, link);
            let found = unused.iter().position(|(was, _)| was[..2] == wanted[..2]);
            let (was, mut table) = found.map(|at| unused.remove(at)).unwrap_or_default();
            let items = [wanted[0].as_str().into(), wanted[1].as_str().into(), literal(&wanted[2])];
            for (at, (key, item)) in ["from", "to", "points"].into_iter().zip(items).enumerate() {
                if was[at] != wanted[at] {
                    set(&mut table, key, item);
                }
            }
            table
        };
        let links = ArrayOfTables::from_iter(self.links.iter().map(write));
        root.extend((!links.is_empty()).then_some(("link", links)));
    }

    fn write_timeline(&self, root: &mut Table) {
        let old = take(root, "timeline").and_then(|(_, item)| item.into_table().ok());
        let mut table = old.unwrap_or_default();
        table.clear();
        for lane in &self.timeline {
            let rows = lane.points.iter().map(|(seconds, value)| format!("[{seconds:?}, {value}]"));
            table.insert(&lane.knob.to_string(), literal(list(rows.collect())));
        }
        root.extend((!table.is_empty()).then_some(("timeline", table)));
    }
}

impl About {
    fn write(&self, table: &mut Table, old: &Self, title_key: &str) {
        let words = [
            (title_key, &self.title, &old.title),
            ("category", &self.category, &old.category),
            ("description", &self.description, &old.description),
        ];
        for (key, text, _) in words.into_iter().filter(|(_, text, old)| text != old) {
            set(table, key, text.into());
        }
        if self.tags != old.tags {
            set(table, "tags", Value::from_iter(&self.tags).into());
        }
    }
}

impl Part {
    fn write(&self, table: &mut Table, old: &Self, title_key: &str) {
        self.about.write(table, &old.about, title_key);
        if self.macros != old.macros {
            set(table, "macros", Value::from_iter(&self.macros).into());
        }
        for param in
            Param::all().iter().filter(|it| self.patch.get(it.id()) != old.patch.get(it.id()))
        {
            set(table, param.key(), spelled(param, self.patch.get(param.id())));
        }
        for index in (0..MODULATORS).filter(|&it| self.patch.drawing(it) != old.patch.drawing(it)) {
            set(table, &format!("mod{}.points", index + 1), literal(self.patch.drawing(index)));
        }
        for key in DataKey::all() {
            let data = self.patch.data[key.layer].write(key.source, &old.patch.data[key.layer]);
            let item = data.map(|data| match data {
                toml::Value::Table(fields) => {
                    Table::from_iter(fields.into_iter().map(|(key, it)| (key, in_rows(it)))).into()
                }
                data => in_rows(data),
            });
            item.into_iter().for_each(|item| set(table, &key.key(), item));
        }
        for (key, text, old) in
            [("scale", self.scale(), old.scale()), ("keymap", self.keymap(), old.keymap())]
        {
            match text {
                _ if text == old => {}
                Some(text) => set(table, &format!("tuning.{key}"), text.into()),
                None => drop(section(table, "tuning").remove(key)),
            }
        }
    }
}

fn spelled(param: &Param, value: f32) -> Item {
    match param.domain() {
        Domain::Choice { .. } | Domain::Target => param.format_exact(value).into(),
        Domain::Toggle => (value > 0.0).into(),
        _ => literal(param.format_exact(value)),
    }
}

fn literal(text: impl ToString) -> Item {
    Item::Value(text.to_string().parse().expect("numbers and lists of them are TOML"))
}

/// A list of more than a few rows gets a line for each.
fn list(rows: Vec<String>) -> String {
    match rows.len() {
        ..=4 => format!("[{}]", rows.join(", ")),
        _ => format!("[\n  {},\n]", rows.join(",\n  ")),
    }
}

fn in_rows(value: toml::Value) -> Item {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Array(rows) if rows.iter().all(|row| row.is_array() || row.is_table()) => {
            literal(list(rows.iter().map(ToString::to_string).collect()))
        }
        value => literal(value),
    }
}

/// How a table spells a key that it may have in any letter case.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    let mut keys = table.iter().map(|(own, _)| own);
    keys.find(|own| own.eq_ignore_ascii_case(key)).unwrap_or(key).to_owned()
}

fn take(table: &mut Table, key: &str) -> Option<(Key, Item)> {
    table.remove_entry(&spelling(table, key))
}

fn section<'a>(table: &'a mut Table, name: &str) -> &'a mut dyn TableLike {
    let item = table.entry(&spelling(table, name)).or_insert_with(toml_edit::table);
    item.as_table_like_mut().expect("the text was read as a sound")
}

/// Sets a key such as `layer1.cutoff`, and leaves the comments around it.
fn set(table: &mut Table, key: &str, mut item: Item) {
    let (table, name) = match key.split_once('.') {
        Some((name, rest)) if !table.contains_key(&spelling(table, key)) => {
            (section(table, name), rest)
        }
        _ => (table as &mut dyn TableLike, key),
    };
    let name = spelling(table, name);
    match (table.get_mut(&name), &mut item) {
        (Some(Item::Value(old)), Item::Value(new)) => {
            *new.decor_mut() = old.decor().clone();
            std::mem::swap(old, new);
        }
        _ => drop(table.insert(&name, item)),
    }
}

/// Moves the keys of a preset out of `from`, as those of a part. What belongs to a whole sound stays.
fn lower(from: &mut Table) -> Table {
    let mut part = Table::new();
    for name in Vec::from_iter(from.iter().map(|(name, _)| name.to_lowercase())) {
        let is_own = !["format", "timeline", "dry", "duck"].contains(&name.as_str());
        if let Some((key, item)) = is_own.then(|| take(from, &name)).flatten() {
            let title = Key::new("title").with_leaf_decor(key.leaf_decor().clone());
            part.insert_formatted(if name == "name" { &title } else { &key }, item);
        }
    }
    part
}

/// Replaces the text that a part of format 1 has under `preset` by the keys in it.
fn unpack(part: &mut Table) {
    let text =
        take(part, "preset").and_then(|(_, item)| item.as_str()?.parse::<DocumentMut>().ok());
    let keys = text.map_or_else(Table::new, |mut document| lower(document.as_table_mut()));
    for (key, item) in keys.iter().filter_map(|(name, _)| keys.get_key_value(name)) {
        part.insert_formatted(key, item.clone());
    }
}

/// Orders the sections as they are nested, with the long tables of data after the knobs.
fn renumber(table: &mut Table, next: &mut isize) {
    let mut number = |table: &mut Table| {
        *next += 1;
        table.set_position(Some(*next));
    };
    number(table);
    for depth in 0..2 {
        for section in table.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
            match depth {
                0 => number(section),
                _ => {
                    section.iter_mut().filter_map(|(_, it)| it.as_table_mut()).for_each(&mut number)
                }
            }
        }
    }
    let lists = table.iter_mut().filter_map(|(_, item)| item.as_array_of_tables_mut());
    lists.flat_map(ArrayOfTables::iter_mut).for_each(|table| renumber(table, next));
}
