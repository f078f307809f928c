//! The state of writing one function, and the places that it may name without upsetting the borrow checker.

use super::random::Random;
use super::types::{Int, Type, Universe};

#[derive(Clone)]
pub struct Variable {
    /// A place expression.
    pub path: String,
    pub ty: Type,
    pub access: Access,
    /// Whether it is reached through a reference.
    pub indirect: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Immutable,
    Mutable,
    /// Mutable, but under a shared borrow for now.
    Frozen,
    /// Under a mutable borrow for now.
    Lent,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// The first `state_fields` are the fields of the two parameters.
    pub variables: Vec<Variable>,
    pub state_fields: usize,
    /// Statements that leave or restart something around the current point.
    pub jumps: Vec<String>,
}

pub struct Writer<'a> {
    pub random: Random,
    pub universe: &'a Universe,
    pub scope: Scope,
    /// Few types, so that values flow from one statement to the next.
    favourites: Vec<Type>,
    pub name: String,
    pub helpers: String,
    names_used: usize,
}

impl<'a> Writer<'a> {
    pub fn new(name: String, universe: &'a Universe, mut random: Random) -> Self {
        let favourites = (0..4).map(|_| random.pick(&universe.types)).collect();
        Self { random, universe, scope: Scope::default(), favourites, name, helpers: String::new(), names_used: 0 }
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names_used += 1;
        format!("{prefix}{}", self.names_used)
    }

    pub fn declare(&mut self, ty: &Type, access: Access) -> String {
        let name = self.fresh("v");
        self.scope.variables.push(Variable { path: name.clone(), ty: ty.clone(), access, indirect: false });
        name
    }

    pub fn declare_reference(&mut self, ty: &Type, access: Access) -> String {
        let name = self.fresh("r");
        self.scope.variables.push(Variable { path: format!("(*{name})"), ty: ty.clone(), access, indirect: true });
        name
    }

    /// Ends, after `write`, the declarations and borrows that it made.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }

    /// For code that may neither assign to the variables so far nor jump out.
    pub fn frozen<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|w| {
            w.scope.jumps.clear();
            let mutable = w.scope.variables.iter_mut().filter(|variable| variable.access == Access::Mutable);
            mutable.for_each(|variable| variable.access = Access::Frozen);
            write(w)
        })
    }

    pub fn type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Type {
        let locals = self.scope.variables[self.scope.state_fields..].iter().map(|variable| &variable.ty);
        let familiar = self.random.choose(self.favourites.iter().chain(locals).filter(|ty| fits(ty)));
        let familiar = familiar.filter(|_| self.random.percent(80));
        let any = || self.random.choose(self.universe.types.iter().filter(|ty| fits(ty)));
        familiar.or_else(any).expect("the universe has every kind of type").clone()
    }

    pub fn any_type(&mut self) -> Type {
        self.type_where(|_| true)
    }

    pub fn int_type(&mut self) -> Int {
        let Type::Int(int) = self.type_where(|ty| matches!(ty, Type::Int(_))) else { unreachable!() };
        int
    }

    pub fn array_type(&mut self) -> (Type, Type, usize) {
        let array = self.type_where(|ty| matches!(ty, Type::Array(..)));
        let Type::Array(element, len) = &array else { unreachable!() };
        (array.clone(), (**element).clone(), *len)
    }

    /// A place of this type, and the number of the variable that it is in.
    pub fn place(&mut self, ty: &Type, mutable: bool) -> Option<(String, usize)> {
        let Scope { variables, state_fields, .. } = &self.scope;
        let usable = |access| if mutable { access == Access::Mutable } else { access != Access::Lent };
        let fits = |at: &usize| usable(variables[*at].access) && variables[*at].ty.reaches(ty);
        let local = self.random.choose((*state_fields..variables.len()).filter(fits));
        let local = local.filter(|_| self.random.percent(80));
        let root = local.or_else(|| self.random.choose((0..variables.len()).filter(fits)))?;
        let Variable { mut path, ty: mut reached, .. } = variables[root].clone();
        while reached != *ty {
            reached = match &reached {
                Type::Array(element, len) => {
                    path += &format!("[{}]", self.index(*len));
                    (**element).clone()
                }
                Type::Record(record) => {
                    let leading = record.fields.iter().enumerate().filter(|(_, field)| field.reaches(ty));
                    let (at, field) = self.random.choose(leading)?;
                    path += &format!(".{}", record.field_name(at));
                    field.clone()
                }
                _ => return None,
            };
        }
        Some((path, root))
    }

    /// A reference that lasts to the end of the scope.
    pub fn borrow(&mut self, ty: &Type, mutable: bool) -> Option<String> {
        let (path, root) = self.place(ty, mutable)?;
        let access = &mut self.scope.variables[root].access;
        *access = match *access {
            _ if mutable => Access::Lent,
            Access::Mutable => Access::Frozen,
            other => other,
        };
        Some(format!("{}{path}", if mutable { "&mut " } else { "&" }))
    }

    /// An integer variable as a whole, so that naming it takes no index.
    pub fn plain_integer(&mut self) -> Option<(String, Int)> {
        let integer = |variable: &Variable| match variable.ty {
            Type::Int(int) if variable.access != Access::Lent => Some((variable.path.clone(), int)),
            _ => None,
        };
        let locals = &self.scope.variables[self.scope.state_fields..];
        let local = self.random.choose(locals.iter().filter_map(integer)).filter(|_| self.random.percent(80));
        local.or_else(|| self.random.choose(self.scope.variables.iter().filter_map(integer)))
    }

    /// An index that is mostly below `len`, by an argument that the compiler may or may not follow.
    pub fn index(&mut self, len: usize) -> String {
        let Some((v, int)) = self.plain_integer().filter(|_| self.random.percent(70)) else {
            return self.random.below(len).to_string();
        };
        let len = len + usize::from(self.random.percent(10));
        let last = len - 1;
        match self.random.below(16) {
            0..=3 => format!("{v} as usize % {len}"),
            4 | 5 => format!("({v} as usize).min({last})"),
            6 | 7 => format!("({v} & {last}) as usize"),
            8 => format!("{v} as u8 as usize * {len} / 256"),
            9 => format!("{last} - {v} as usize % {len}"),
            10 => format!("{v}.rem_euclid({len}) as usize"),
            11 => format!("{v}.clamp(0, {last}) as usize"),
            12 => format!("({v} % {len}) as usize"),
            13 => format!("if {v} < {len} {{ {v} as usize }} else {{ 0 }}"),
            14 => format!("if {v} > {last}{int} || {v} < 1 {{ 0 }} else {{ {v} as usize }}"),
            _ => format!("({v} >> {}) as usize % {len}", self.random.below(int.bits as usize)),
        }
    }
}
