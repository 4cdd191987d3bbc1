//! Shares a sheet's images out among packed pages.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{Clip, Layout, PageLimits, Sprites, pack};
use crate::{Export, ExportError};

/// Indices of sprites.
type Group = BTreeSet<usize>;

pub(super) fn lay(
    clips: &[Clip],
    sprites: &Sprites,
    page_limits: PageLimits,
    export: &Export,
) -> Result<Layout, ExportError> {
    let (groups, homes) = share_out(clips, sprites, page_limits, export)?;
    let mut page_sizes = Vec::new();
    let mut places = BTreeMap::new();
    for (page, group) in groups.iter().enumerate() {
        export.check_cancel()?;
        let (size, corners) = pack::tightly(&sizes(group, sprites, page_limits), page_limits);
        page_sizes.push(size);
        for (&index, corner) in group.iter().zip(corners) {
            places.insert((page, index), page_limits.place(page, corner, sprites[index].size));
        }
    }
    let places = clips.iter().zip(homes).map(|(clip, home)| {
        let place = |sprite: usize| home.clone().find_map(|page| places.get(&(page, sprite)).copied());
        clip.frames.iter().filter_map(|frame| place(frame.sprite)).collect()
    });
    Ok(Layout { sizes: page_sizes, places: places.collect() })
}

/// Each page's sprites, and each clip's pages.
///
/// A clip stays on one page if it can: PixiJS needs that, and it saves every engine a texture switch.
fn share_out(
    clips: &[Clip],
    sprites: &Sprites,
    page_limits: PageLimits,
    export: &Export,
) -> Result<(Vec<Group>, Vec<Range<usize>>), ExportError> {
    let fitting = |group: &Group| -> Group {
        let corners = pack::into(&sizes(group, sprites, page_limits), [page_limits.max_side; 2]);
        group.iter().zip(corners).filter_map(|(index, corner)| corner.map(|_| *index)).collect()
    };
    let used = |clip: &Clip| -> Group { clip.frames.iter().map(|frame| frame.sprite).collect() };

    let everything: Group = clips.iter().flat_map(used).collect();
    let mut groups: Vec<Group> =
        Some(fitting(&everything)).filter(|fit| *fit == everything).into_iter().collect();
    let mut homes = Vec::new();
    for clip in clips {
        let mut wanted = used(clip);
        let joined = |(page, group): (usize, &Group)| {
            Some((page, group | &wanted)).filter(|(_, both)| both == group || fitting(both) == *both)
        };
        if let Some((page, both)) = groups.iter().enumerate().find_map(joined) {
            groups[page] = both;
            homes.push(page..page + 1);
            continue;
        }
        let first = groups.len();
        while !wanted.is_empty() {
            export.check_cancel()?;
            let taken = fitting(&wanted);
            wanted = &wanted - &taken;
            groups.push(taken);
        }
        homes.push(first..groups.len());
    }
    Ok((groups, homes))
}

fn sizes(group: &Group, sprites: &Sprites, page_limits: PageLimits) -> Vec<[u32; 2]> {
    group.iter().map(|&index| page_limits.with_rim(sprites[index].size)).collect()
}
