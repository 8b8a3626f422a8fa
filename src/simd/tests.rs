//! Each instruction set's operations, against their plain definitions.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};

use super::{
    Destination, FLAGS, JoinOps, Masked, OVERHANG, PickOps, Picks, keep_first_flags, transpose_bits,
    with_simd,
};
use crate::simd::DetectedKernel;

const ROUNDS: u64 = 300;

/// Random bytes, with many that are empty or full.
fn bytes(random: &mut fastrand::Rng, len: usize) -> Vec<u8> {
    let zeros = random.f32();
    (0..len).map(|_| if random.f32() < zeros { 0 } else { random.u16(..320).min(255) as u8 }).collect()
}

fn flags(set: impl Iterator<Item = bool>) -> u32 {
    set.enumerate().map(|(place, set)| u32::from(set) << place).sum()
}

fn check_join<S: JoinOps>(simd: S, random: &mut fastrand::Rng) {
    let [x, y, z] = [(); 3].map(|()| bytes(random, S::BYTES));
    let [a, b, c] = [&x, &y, &z].map(|bytes| pod_read_unaligned::<S::Bits>(bytes));
    let same = |bits: S::Bits, byte: &dyn Fn(usize) -> u8| {
        assert_eq!(bytes_of(&bits), Vec::from_iter((0..S::BYTES).map(byte)))
    };
    same(simd.and(a, b), &|i| x[i] & y[i]);
    same(simd.or(a, b), &|i| x[i] | y[i]);
    same(simd.xor(a, b), &|i| x[i] ^ y[i]);
    same(simd.and_not(a, b), &|i| x[i] & !y[i]);
    same(simd.add3(a, b, c).0, &|i| x[i] ^ y[i] ^ z[i]);
    same(simd.add3(a, b, c).1, &|i| x[i] & y[i] | x[i] & z[i] | y[i] & z[i]);
    same(simd.count_bits(a), &|i| x[i].count_ones() as u8);
    same(simd.add_saturating(a, b), &|i| x[i].saturating_add(y[i]));
    same(simd.max_bytes(a, b), &|i| x[i].max(y[i]));
    for (half, zipped) in simd.zip_bytes(a, b).into_iter().enumerate() {
        same(zipped, &|i| [&x, &y][i % 2][i / 16 * 16 + 8 * half + i % 16 / 2]);
    }

    let words_of = |bits: S::Bits| cast_slice::<_, u64>(&[bits]).to_vec();
    let by_word = |word: fn(u64, u64) -> u64| {
        Vec::from_iter(words_of(a).into_iter().zip(words_of(b)).map(|(a, b)| word(a, b)))
    };
    assert_eq!(words_of(simd.add_words(a, b)), by_word(u64::wrapping_add));
    assert_eq!(words_of(simd.high_halves(a)), by_word(|a, _| a >> 32));
    assert_eq!(words_of(simd.shift_words_up(a, 5)), by_word(|a, _| a << 5));
    assert_eq!(words_of(simd.shift_words_down(a, 63)), by_word(|a, _| a >> 63));
    assert_eq!(words_of(simd.count_words(a)), by_word(|a, _| a.count_ones().into()));
    assert_eq!(simd.sum_words(simd.splat_word(u64::MAX)), (S::WORDS as u64).wrapping_neg());
    assert_eq!(
        words_of(simd.multiply_low_halves(a, b)),
        by_word(|a, b| (a & 0xffff_ffff) * (b & 0xffff_ffff))
    );
    let [small_a, small_b] = [a, b].map(|bits| simd.and(bits, simd.splat_word(0x7fff_7fff_7fff_7fff)));
    let integers_of = |bits: S::Bits| cast_slice::<_, u32>(&[bits]).to_vec();
    let paired = |(a, b): (u32, u32)| (a & 0xffff) * (b & 0xffff) + (a >> 16) * (b >> 16);
    assert_eq!(
        integers_of(simd.multiply_and_add_pairs(small_a, small_b)),
        Vec::from_iter(integers_of(small_a).into_iter().zip(integers_of(small_b)).map(paired))
    );
    for (half, zipped) in simd.zip_integers(a, b).into_iter().enumerate() {
        same(zipped, &|i| [&x, &y][i / 4 % 2][half * S::BYTES / 2 + i / 8 * 4 + i % 4]);
    }

    let len = random.usize(..30);
    let mask = 1 << random.u32(..64);
    let [masks, sums] = [u64::MAX, 1 << 63].map(|most| Vec::from_iter((0..len).map(|_| random.u64(..most))));
    let mut to_masks = vec![0u32; len + OVERHANG];
    let mut to_sums = vec![0; len + OVERHANG];
    let found = simd.extend_disjoint(
        Masked { masks: &masks, words: &sums },
        mask,
        7,
        Destination { masks: &mut to_masks, words: &mut to_sums },
    );
    let fitting = masks.iter().zip(sums).filter(|&(own, _)| own & mask == 0);
    assert!(
        to_masks
            .into_iter()
            .zip(to_sums)
            .take(found)
            .eq(fitting.map(|(own, sum)| ((own | mask) as u32, sum + 7)))
    );

    let queued = Vec::from_iter(
        (0..len).map(|_| (1 << random.u32(..64) | random.u64(..) & random.u64(..2) << 63, random.u16(..))),
    );
    let (mut words, mut places): (Vec<u64>, Vec<u16>) =
        queued.iter().copied().chain([(u64::MAX, 0); OVERHANG]).unzip();
    let mut taken = vec![0; len + OVERHANG];
    let left = simd.take_lowest_bits(len, &mut words, &mut places, &mut taken);
    assert!(
        taken[..len]
            .iter()
            .copied()
            .eq(queued.iter().map(|&(word, place)| u32::from(place) * 64 + word.trailing_zeros()))
    );
    let rests = queued.iter().map(|&(word, place)| (word & (word - 1), place)).filter(|&(rest, _)| rest != 0);
    assert!(words.into_iter().zip(places).take(left).eq(rests));

    let words: [u64; FLAGS] = std::array::from_fn(|_| u64::from(random.bool()) << random.u32(..64));
    let vectors: Vec<S::Bits> =
        cast_slice::<_, u8>(&words).chunks(S::BYTES).map(pod_read_unaligned).collect();
    assert_eq!(simd.flag_nonzero(&vectors), flags(words.iter().map(|&word| word != 0)));
    let keys = std::array::from_fn(|_| random.u32(..));
    let mask = 1 << random.u32(..32) | 1 << random.u32(..32);
    assert_eq!(simd.flag_disjoint(&keys, mask), flags(keys.iter().map(|key| key & mask == 0)));
}

fn check_kept<S: JoinOps>(simd: S, len: usize, random: &mut fastrand::Rng) {
    let (keys, words): (Vec<u32>, Vec<u64>) = (0..len).map(|_| (random.u32(..), random.u64(..))).unzip();
    for mask in [0, 1 << random.u32(..32), u32::MAX] {
        let mut to_keys = vec![0; len + FLAGS];
        let mut to_words = vec![0; len + FLAGS];
        let to = Destination { masks: Some(&mut to_keys[..]), words: &mut to_words };
        let found =
            simd.keep_disjoint(Masked { masks: &keys, words: &words }, mask, to, &mut Picks::default());
        let kept = keys.iter().zip(&words).filter(|&(key, _)| key & mask == 0);
        assert!(to_keys.iter().zip(&to_words).take(found).eq(kept));
    }
}

fn check_transposed_bits<S: JoinOps, const SIDE: usize>(simd: S, random: &mut fastrand::Rng) {
    let before: [S::Bits; SIDE] = std::array::from_fn(|_| pod_read_unaligned(&bytes(random, S::BYTES)));
    let mut after = before;
    transpose_bits(simd, &mut after);
    let bit = |row: &S::Bits, place: usize| bytes_of(row)[place / 8] >> (place % 8) & 1;
    for (row, place) in (0..SIDE).flat_map(|row| (0..S::LANES).map(move |place| (row, place))) {
        assert_eq!(bit(&after[row], place), bit(&before[place % SIDE], place / SIDE * SIDE + row));
    }
}

fn check_masks<S: PickOps>(simd: S, random: &mut fastrand::Rng) {
    let [x, y] = [(); 2]
        .map(|()| bytes(random, 4 * S::BOARDS).chunks(4).map(pod_read_unaligned).collect::<Vec<u32>>());
    let a = simd.load(&x);
    let b = simd.load(&y);
    let stored = |boards: u32, masks| {
        let mut to = vec![0; S::BOARDS];
        simd.store_chosen(simd.choose(boards), masks, &mut to);
        to[..boards.count_ones() as usize].to_vec()
    };
    let all = (1 << S::BOARDS) - 1;
    let same = |masks, mask: &dyn Fn(usize) -> u32| {
        assert_eq!(stored(all, masks), Vec::from_iter((0..S::BOARDS).map(mask)))
    };
    same(simd.splat(x[0]), &|_| x[0]);
    same(simd.union(a, b), &|i| x[i] | y[i]);
    same(simd.without(a, b), &|i| x[i] & !y[i]);
    same(simd.lowest_bit(a), &|i| x[i] & x[i].wrapping_neg());
    same(simd.shift_up(a), &|i| x[i] << 1);
    same(simd.shift_down(a), &|i| x[i] >> 1);
    let by = random.u32(..32);
    let table: [u32; 32] = std::array::from_fn(|_| random.u32(..));
    same(simd.common(a, b), &|i| x[i] & y[i]);
    same(simd.shift_down_by(a, by), &|i| x[i] >> by);
    same(simd.pick(table.first_chunk().unwrap(), a), &|i| table[x[i] as usize % (1 << S::PLACE_BITS)]);
    same(simd.halve(a), &|i| x[i] >> 17 << 16 | (x[i] & 0xffff) >> 1);
    let mut lone_bits = Vec::from_iter(y.iter().map(|y| 1 << (y % 32)));
    same(simd.pick_by_bit(&table, simd.load(&lone_bits)), &|i| table[y[i] as usize % 32]);
    simd.store(a, &mut lone_bits);
    assert_eq!(lone_bits, x);
    assert_eq!(simd.nonempty(a), flags(x.iter().map(|&mask| mask != 0)));
    let boards = random.u32(..) & all;
    assert_eq!(
        stored(boards, a),
        Vec::from_iter((0..S::BOARDS).filter(|i| boards >> i & 1 == 1).map(|i| x[i]))
    );
}

#[test]
fn every_operation_does_what_its_definition_says() {
    for kernel in DetectedKernel::all() {
        for mut random in (0..ROUNDS).map(fastrand::Rng::with_seed) {
            with_simd!(kernel, simd => check_join(simd, &mut random));
            with_simd!(kernel, simd => check_transposed_bits::<_, 32>(simd, &mut random));
            with_simd!(kernel, simd => check_transposed_bits::<_, 64>(simd, &mut random));
            let masks: [u32; 32] = std::array::from_fn(|_| random.u32(..));
            let by_bit: [u32; 32] =
                std::array::from_fn(|bit| flags(masks.iter().map(|mask| mask >> bit & 1 == 1)));
            assert_eq!(with_simd!(kernel, simd => super::transpose_masks(simd, masks)), by_bit);
            with_simd!(kernel, simd => check_masks(simd, &mut random));
        }
    }
}

#[test]
fn disjoint_entries_are_kept_up_to_the_last_that_16_bits_can_name() {
    for kernel in DetectedKernel::all() {
        for len in (0..70).chain([1 << 16]) {
            with_simd!(kernel, simd => check_kept(simd, len, &mut fastrand::Rng::with_seed(len as u64)));
        }
    }
}

#[test]
fn places_are_listed_up_to_the_last_that_16_bits_can_name() {
    for kernel in DetectedKernel::all() {
        for len in [0, 1, 31, 32, 33, 1 << 16] {
            // Every flag is set but the first of each four.
            let mut flags = vec![0xeeee_eeee; 1 << 11];
            let mut places = vec![0; usize::next_multiple_of(len, FLAGS)];
            let found =
                with_simd!(kernel, simd => simd.list_places(keep_first_flags(&mut flags, len), &mut places));
            assert!(
                places[..found]
                    .iter()
                    .map(|&place| usize::from(place))
                    .eq((0..len).filter(|place| place % 4 > 0))
            );
        }
    }
}
