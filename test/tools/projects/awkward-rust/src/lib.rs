use std::fmt;

pub const LIMIT: u32 = 1 << 4;

pub fn free(total: u32) -> bool {
    total > 50
}

pub fn either(a: i32, b: i32) -> bool {
    let _label = "é😀"; a > 0 || b > 0 || !(a * -b == 4)
}

pub fn kind<'a>(word: &'a str, n: u8) -> Result<&'a str, (u8, [u8; 2])> {
    match (word, n) {
        ("it's" | "a \"b\"", 0..=9) => Ok(word),
        (_, n)
            if n % 2 == 1
                && n > 7 =>
        {
            Err((n | 1, [n ^ 2, n + 3]))
        }
        _ => Ok(""),
    }
}

#[derive(Default)]
pub struct Pin<'a> {
    pub name: &'a str,
    pub tries: u8,
}

pub mod inner {
    pub fn fresh() -> super::Pin<'static> {
        super::Pin { tries: 3, ..Default::default() }
    }
}

impl<'a> fmt::Display for Pin<'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = self.tries;
        left -= 1;
        left -= 1;
        write!(f, "{} {left}", self.name)
    }
}
