use crate::testing::parse;

#[test]
fn text_is_read_back_as_it_was_printed() {
    let text = "\
#[group_size(4, 1, 1)]
fn k(it: NdItem, n: u64, x: &[f32], out: &mut [u32], tile: Local<[f32; 4]>, more: Local<[u8]>) {
    let a: [[u32; 2]; 2];
    const table: [i8; 2] = [-1i8, 2i8];
    let t1 = global_id(0);
    let mut sum = fmax(x[t1], -0.5f32);
    'a: {
        #[unroll(2)] loop {
            if !(t1 < len(x)) { break 'a; }
            if overflows(t1 * n) { fault(0, t1, sum); }
            a[t1 & 1][0] = (table[1] as u32) << 3u32;
            if sum <= tile[0] {
                let old = atomic(CompareExchange, out[0], 1u32, 2u32);
            } else {
                sum = select(true, -sum, reinterpret::<f32>(a[0][0]));
                return;
            }
            barrier(1);
        }
    }
}
";
    assert_eq!(super::kernel(&parse(text)), text);
}

#[test]
fn a_load_is_not_shown_past_a_store() {
    let text = "\
fn k(it: Item, out: &mut [u32]) {
    let t1 = out[0];
    out[0] = 1u32;
    out[1] = t1;
}
";
    assert_eq!(super::kernel(&parse(text)), text);
}
