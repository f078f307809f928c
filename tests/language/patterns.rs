//! Patterns of every kind.

#![allow(clippy::all, unused_assignments)]

use crate::support::{each, pairs};
use cl_runtime::prelude::*;

#[device]
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Point {
    x: i32,
    y: i32,
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Shape {
    Empty,
    Dot(Point),
    Line(i32, i32),
    Span { from: i32, to: i32 },
}

const LIMIT: i32 = 7;
const ORIGIN: Point = Point { x: 0, y: 0 };
const HOME: Shape = Shape::Dot(ORIGIN);

impl Point {
    const FAR: i32 = 100;
}

#[test]
fn literals_ranges_and_constants() {
    cases!(|a: i32| arm: i32 [
        match a { i32::MIN => 0, -5..0 => 1, 0 | 1 => 2, LIMIT => 3, 2..=LIMIT => 4, Point::FAR.. => 5, _ => 6 },
        match a { ..-1 => 0, n @ (1 | 7) => n, n @ 2..100 if n % 2 == 0 => -n, _ => 9 },
        match a as u8 { b'a'..=b'z' => 1, 0..=96 => 2, 123..=u8::MAX => 3 },
        match a as u8 as char { 'a' | 'd' => 1, '\0'..'a' => 2, _ => 3 },
        match -(a as f32) { 0.0 => 1, -7.0..-1.0 => 2, f32::INFINITY => 3, _ => 4 },
        match (a > 0, a % 2 == 0) { (true, true) => 0, (true, false) => 1, (false, _) => 2 },
        match a as u64 { 0xffff_ffff_ffff_ffff => 1, 0x8000_0000_0000_0000.. => 2, _ => 3 },
        match &a { 7 => 1, &0 => 2, _ => 3 },
        match (Point { x: a, y: 0 }) { ORIGIN => 1, Point { x: 1..=7, .. } => 2, Point { x, y } => x ^ y },
        matches!(a, 1..=6 | 100 if a != 2) as i32,
    ])
    .agree(each([i32::MIN, -6, -5, -1, 0, 1, 2, 6, 7, 8, 97, 100, i32::MAX]));
}

#[test]
fn enums_references_and_guards() {
    use Shape::{Dot, Empty, Line, Span};
    let shapes = [Empty, HOME, Dot(Point { x: 1, y: 9 }), Line(2, 5), Line(5, 2), Span { from: 3, to: 4 }];
    cases!(|s: Shape, t: Shape|
        number: i32 [
            match s { HOME => -1, Empty => 0, Dot(Point { y, .. }) => y, Line(.., b) => b, Span { to: b, from } => b - from },
            match s { Line(a, b) | Span { from: b, to: a } | Dot(Point { x: a, y: b }) => a * 10 + b, Empty => 0 },
            match (s, t) { (Line(a, _) | Line(_, a), Line(b, _) | Line(_, b)) if a < b => a * 10 + b, _ => 0 },
            // The guard runs once for each alternative that fits.
            { let mut tries = 0; match s { Line(a, _) | Line(_, a) if { tries += a; a == 5 } => tries, _ => -tries } },
            { let mut tries = 0; match s { Line(2, _) | Line(_, 5) if { tries += 1; false } => 0, _ => tries } },
            match &s { Dot(Point { x, y }) => x + y, Line(a, _) => *a, _ => 0 },
            match (&s, &&t) { (Line(a, _), Line(_, b)) => a * b, (&Span { from, .. }, _) => from, _ => 0 },
            match s { whole @ Dot(point @ Point { x: 1, .. }) => (whole == t) as i32 + point.y, _ => 0 },
            if let Line(a, _) = s && let Line(b, _) = t && a != b { a - b } else { 77 },
            'found: { let (Line(a, _) | Span { from: a, .. }) = s else { break 'found -1 }; a },
            { let (mut s, mut turns) = (s, 0); while let Line(a @ 1.., b) = s { s = Line(a - 1, b); turns += b } turns },
        ]
        changed: Shape [
            { let mut s = s; match &mut s { Line(a, b) => std::mem::swap(a, b), Dot(p) => p.x += 1, _ => {} } s },
            { let mut s = s; if let Span { ref mut from, to } = s { *from += to } s },
            { let mut s = s; if let Line(a, _) | Span { to: a, .. } = &mut s { *a = 42 } s },
            // A binding is a copy, and the arm is chosen once.
            { let mut s = s; match s { Line(a, mut b) => { s = t; b += a; if s == Empty { s = Line(a, b) } } _ => {} } s },
            match s { Dot(p) => Dot(Point { y: 3, ..p }), other => other },
        ]
    )
    .agree(pairs(&shapes, &shapes));
}

#[test]
fn slices_and_destructuring() {
    cases!(|v: [i32; 4], len: usize|
        number: i32 [
            match v[..len] { [] => -1, [a] => a, [a, b] => a - b, [a, .., b] => a * b },
            match &v[..len] { [1, rest @ ..] => rest.iter().sum(), [front @ .., 0] => front.len() as i32, _ => -1 },
            { let [a, middle @ .., b] = v; a + middle[len % 3] * b },
            { let (mut rest, mut total) = (&v[..len], 0); while let [a, b, tail @ ..] = rest { total += a * b; rest = tail } total },
            match v { [1, 2, 3, 4] => 1, [_, x, ..] if x > 5 => 2, _ => 3 },
            { let ((a, _), [.., b], Point { x, .. }) = ((v[0], 1), v, Point { x: 2, y: 3 }); a + b * x },
            { let late; if len > 2 { late = v[0] } else { late = v[1] } late },
            { let _ = v[len]; 0 },
        ]
        changed: [i32; 4] [
            { let mut v = v; if let [first, .., last] = &mut v[..len] { (*first, *last) = (*last, *first) } v },
            { let mut v = v; let [_, rest @ ..] = &mut v; rest[len % 3] = 0; *rest = [rest[2], rest[1], rest[0]]; v },
            { let mut v = v; [v[1], v[0], .., v[2]] = v; v },
            { let (mut v, mut i) = (v, 0); (i, v[i]) = (len % 4, 50); v },
            { let mut v = v; Point { x: v[3], y: _ } = Point { x: v[0], y: 0 }; (v[0], ..) = (9, 8, 7); v },
            { let mut v = v; v = [v[3], v[2], v[1], v[0]]; v },
        ]
    )
    .agree(pairs(&[[1, 2, 3, 4], [5, 6, 0, -7]], &[0, 1, 2, 3, 4]));
}

#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(i16)]
enum Level {
    Low = -3,
    Middle,
    High = 300,
}

#[device]
impl Level {
    fn next(self) -> Self {
        match self {
            Self::Low => Self::Middle,
            Self::Middle | Self::High => Self::High,
        }
    }
}

#[test]
fn discriminants() {
    type Alias = Level;
    cases!(|level: Level| number: i64 [
        level as i64, level as u8 as i64, level.next() as u16 as i64, Level::Middle as i64,
        matches!(level, Alias::Low) as i64,
    ])
    .agree(each([Level::Low, Level::Middle, Level::High]));
}
