//! Lowers expressions.

use ruff_python_ast::{self as ast, CmpOp, Expr as Py, Operator};
use ruff_text_size::Ranged;

use super::lower::Lowerer;
use super::tree::{
    Aggregate, BinaryOp, Comparison, Expr, FormatPart, Kind, Literal, Slice, UnaryOp,
};
use crate::base::Result;
use crate::rules::Role;
use crate::rules::source::Span;

impl Lowerer<'_> {
    pub(super) fn expr(&mut self, expr: &Py) -> Result<Expr> {
        let kind = self.nested(expr, |this| this.kind(expr))?;
        let is_constant = match &kind {
            Kind::Literal(literal) => matches!(literal, Literal::Str(_) | Literal::Wide(_)),
            Kind::Tuple(items) => items.iter().all(is_literal),
            _ => false,
        };
        let expr = Expr::new(self.span(expr), kind);
        Ok(if is_constant { self.constant(expr) } else { expr })
    }

    pub(super) fn boxed(&mut self, expr: &Py) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    pub(super) fn optional(&mut self, expr: Option<&Py>) -> Result<Option<Expr>> {
        expr.map(|expr| self.expr(expr)).transpose()
    }

    fn kind(&mut self, expr: &Py) -> Result<Kind> {
        Ok(match expr {
            Py::Name(name) => self.name(&name.id, self.span(name))?,
            Py::NumberLiteral(number) => self.number(number)?,
            Py::BooleanLiteral(truth) => Kind::Literal(Literal::Bool(truth.value)),
            Py::NoneLiteral(_) => Kind::Literal(Literal::None),
            Py::StringLiteral(text) => Kind::Literal(Literal::Str(text.value.to_str().into())),
            Py::FString(text) => self.f_string(text)?,
            Py::UnaryOp(unary) => self.unary(unary)?,
            Py::BinOp(_) => self.binary(expr)?,
            Py::BoolOp(both) if both.op == ast::BoolOp::And => Kind::And(self.all(&both.values)?),
            Py::BoolOp(either) => Kind::Or(self.all(&either.values)?),
            Py::Compare(compare) => self.compare(compare)?,
            Py::If(choice) => {
                let ast::ExprIf { test, body, orelse, .. } = choice;
                Kind::If(Box::new([self.expr(test)?, self.expr(body)?, self.expr(orelse)?]))
            }
            Py::Tuple(tuple) => Kind::Tuple(self.items(&tuple.elts)?),
            Py::List(list) => Kind::List(self.items(&list.elts)?),
            Py::Set(set) => Kind::Set(self.items(&set.elts)?),
            Py::Dict(dict) => self.dict(dict)?,
            Py::ListComp(c) => self.comprehension(Aggregate::List, None, &c.elt, &c.generators)?,
            Py::SetComp(c) => self.comprehension(Aggregate::Set, None, &c.elt, &c.generators)?,
            Py::DictComp(c) if c.key.is_some() => {
                self.comprehension(Aggregate::Dict, c.key.as_deref(), &c.value, &c.generators)?
            }
            Py::Generator(generator) => self.generator(generator)?,
            Py::Lambda(lambda) => self.lambda(lambda)?,
            Py::Call(call) => self.call(call)?,
            Py::Attribute(dotted) => self.attribute(expr, dotted)?,
            Py::Subscript(subscript) => self.subscript(subscript)?,
            Py::Named(named) => {
                Kind::Named(Box::new((self.target(&named.target)?, self.expr(&named.value)?)))
            }
            _ => return Err(self.unsupported(expr, unsupported_kind(expr))),
        })
    }

    fn all(&mut self, exprs: &[Py]) -> Result<Box<[Expr]>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn items(&mut self, items: &[Py]) -> Result<Box<[Expr]>> {
        items.iter().map(|item| self.item(item)).collect()
    }

    /// An item or an argument, which may be starred.
    pub(super) fn item(&mut self, item: &Py) -> Result<Expr> {
        let Py::Starred(starred) = item else { return self.expr(item) };
        Ok(Expr::new(self.span(item), Kind::Starred(self.boxed(&starred.value)?)))
    }

    fn dict(&mut self, dict: &ast::ExprDict) -> Result<Kind> {
        let entry =
            |item: &ast::DictItem| Ok((self.optional(item.key.as_ref())?, self.expr(&item.value)?));
        dict.items.iter().map(entry).collect::<Result<_>>().map(Kind::Dict)
    }

    fn number(&self, number: &ast::ExprNumberLiteral) -> Result<Kind> {
        match &number.value {
            ast::Number::Int(int) => match int.as_i64() {
                Some(small) => Ok(Kind::Int(small)),
                None => wide(self.source.slice(self.span(number)))
                    .map(|wide| Kind::Literal(Literal::Wide(Box::new(wide))))
                    .ok_or_else(|| self.error(number, "overflow: this does not fit in 128 bits")),
            },
            ast::Number::Float(float) => Ok(Kind::Literal(Literal::Float(*float))),
            ast::Number::Complex { .. } => Err(self.unsupported(number, "complex numbers are")),
        }
    }

    fn unary(&mut self, unary: &ast::ExprUnaryOp) -> Result<Kind> {
        let operand = self.boxed(&unary.operand)?;
        Ok(match (unary.op, &operand.kind) {
            (ast::UnaryOp::USub, Kind::Int(number)) => Kind::Int(-number),
            (ast::UnaryOp::USub, _) => Kind::Unary(UnaryOp::Minus, operand),
            (ast::UnaryOp::UAdd, _) => Kind::Unary(UnaryOp::Plus, operand),
            (ast::UnaryOp::Invert, _) => Kind::Unary(UnaryOp::Invert, operand),
            (ast::UnaryOp::Not, _) => Kind::Not(operand),
        })
    }

    /// Walks down the left of `a + b + ...` in a loop, since it may be very long.
    fn binary(&mut self, mut expr: &Py) -> Result<Kind> {
        const LONGEST_NESTED: usize = 4;
        let mut links = Vec::new();
        while let Py::BinOp(link) = expr {
            links.push(link);
            expr = &link.left;
        }
        let first = self.expr(expr)?;
        let mut rest = Vec::with_capacity(links.len());
        for link in links.iter().rev() {
            self.refuse_caret_for_power(link)?;
            rest.push((self.operator(link.op, *link)?, self.expr(&link.right)?));
        }
        if rest.len() > LONGEST_NESTED {
            return Ok(Kind::Chain(Box::new(first), rest.into()));
        }
        let nest = |left, ((op, right), link): (_, &&ast::ExprBinOp)| {
            Expr::new(self.span(*link), Kind::Binary(op, Box::new([left, right])))
        };
        Ok(rest.into_iter().zip(links.iter().rev()).fold(first, nest).kind)
    }

    pub(super) fn operator(&self, op: Operator, node: &impl Ranged) -> Result<BinaryOp> {
        Ok(match op {
            Operator::Add => BinaryOp::Add,
            Operator::Sub => BinaryOp::Sub,
            Operator::Mult => BinaryOp::Mul,
            Operator::Div => BinaryOp::Div,
            Operator::FloorDiv => BinaryOp::FloorDiv,
            Operator::Mod => BinaryOp::Mod,
            Operator::Pow => BinaryOp::Pow,
            Operator::LShift => BinaryOp::Shl,
            Operator::RShift => BinaryOp::Shr,
            Operator::BitAnd => BinaryOp::And,
            Operator::BitOr => BinaryOp::Or,
            Operator::BitXor => BinaryOp::Xor,
            Operator::MatMult => return Err(self.unsupported(node, "the operator `@` is")),
        })
    }

    /// In a position, `10^18` and `2^n` are typos for powers, while `a ^ b` and `n ^ 1` are meant.
    fn refuse_caret_for_power(&self, link: &ast::ExprBinOp) -> Result<()> {
        if link.op != Operator::BitXor || !matches!(self.role, Some(Role::Position)) {
            return Ok(());
        }
        let between =
            Span { start: self.span(&*link.left).end, end: self.span(&*link.right).start };
        let gap = self.source.slice(between);
        let left = edge(&link.left, |link| &link.right).is_number_literal_expr();
        let right = edge(&link.right, |link| &link.left).is_number_literal_expr();
        if !(left && right || (left || right) && !gap.contains(" ^")) {
            return Ok(());
        }
        let caret = between.start as usize + gap.find('^').unwrap_or(0);
        let error = self.source.error(Span::new(caret, caret + 1), "`^` is XOR, not a power");
        Err(error.help(if left && right {
            "write a power with `**`, as in `10**18`"
        } else {
            "write a power with `**`, as in `2**n`; for XOR, put spaces around the `^`"
        }))
    }

    fn compare(&mut self, compare: &ast::ExprCompare) -> Result<Kind> {
        let first = self.boxed(&compare.left)?;
        let mut rest = Vec::new();
        for (op, right) in compare.ops.iter().zip(&compare.comparators) {
            let comparison = match op {
                CmpOp::Eq => Comparison::Eq,
                CmpOp::NotEq => Comparison::Ne,
                CmpOp::Lt => Comparison::Lt,
                CmpOp::LtE => Comparison::Le,
                CmpOp::Gt => Comparison::Gt,
                CmpOp::GtE => Comparison::Ge,
                CmpOp::Is => Comparison::Is,
                CmpOp::IsNot => Comparison::IsNot,
                CmpOp::In => Comparison::In,
                CmpOp::NotIn => Comparison::NotIn,
            };
            let right = self.expr(right)?;
            let is_searched = matches!(op, CmpOp::In | CmpOp::NotIn) && compare.ops.len() == 1;
            rest.push((comparison, if is_searched { self.hoist_literal(right) } else { right }));
        }
        Ok(Kind::Compare(first, rest.into()))
    }

    /// A list or set of literals that is only searched or looped over need not be built anew.
    pub(super) fn hoist_literal(&mut self, expr: Expr) -> Expr {
        match &expr.kind {
            Kind::List(items) | Kind::Set(items) if items.iter().all(is_literal) => {
                self.constant(expr)
            }
            _ => expr,
        }
    }

    pub(super) fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Result<Kind> {
        let sequence = self.expr(&subscript.value)?;
        let Py::Slice(slice) = &*subscript.slice else {
            return Ok(Kind::Index(Box::new([sequence, self.expr(&subscript.slice)?])));
        };
        let bounds = [
            self.optional(slice.lower.as_deref())?,
            self.optional(slice.upper.as_deref())?,
            self.optional(slice.step.as_deref())?,
        ];
        Ok(Kind::Slice(Box::new(Slice { sequence, bounds })))
    }

    fn f_string(&mut self, text: &ast::ExprFString) -> Result<Kind> {
        let mut pieces = Vec::new();
        for part in &text.value {
            match part {
                ast::FStringPart::Literal(text) => {
                    pieces.push(FormatPart::Text(text.value.clone()))
                }
                ast::FStringPart::FString(text) => pieces.extend(self.pieces(&text.elements)?),
            }
        }
        Ok(Kind::Format(pieces.into()))
    }

    fn pieces(&mut self, elements: &[ast::InterpolatedStringElement]) -> Result<Vec<FormatPart>> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Interpolation(field) => field,
                ast::InterpolatedStringElement::Literal(text) => {
                    pieces.push(FormatPart::Text(text.value.clone()));
                    continue;
                }
            };
            let mut conversion = field.conversion.to_char();
            if let Some(echo) = &field.debug_text {
                pieces.push(FormatPart::Text(echo.as_str().into()));
                conversion = conversion.or(field.format_spec.is_none().then_some('r'));
            }
            let spec = field.format_spec.as_ref().map_or(&[][..], |spec| &spec.elements);
            let spec = self.nested(field, |this| this.pieces(spec))?.into();
            pieces.push(FormatPart::Field {
                value: self.expr(&field.expression)?,
                conversion,
                spec,
            });
        }
        Ok(pieces)
    }
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Int(_) | Kind::Literal(_) | Kind::Constant(..))
}

/// The first or last operand of some arithmetic.
fn edge(mut expr: &Py, side: fn(&ast::ExprBinOp) -> &Py) -> &Py {
    loop {
        expr = match expr {
            Py::BinOp(link) => side(link),
            Py::UnaryOp(unary) => &unary.operand,
            _ => return expr,
        };
    }
}

fn wide(literal: &str) -> Option<i128> {
    let digits = literal.replace('_', "").to_lowercase();
    let radix = match digits.get(..2)? {
        "0x" => 16,
        "0o" => 8,
        "0b" => 2,
        _ => return digits.parse().ok(),
    };
    i128::from_str_radix(&digits[2..], radix).ok()
}

fn unsupported_kind(expr: &Py) -> &'static str {
    match expr {
        Py::Yield(_) | Py::YieldFrom(_) => "`yield` inside an expression is",
        Py::Await(_) => "`await` is",
        Py::BytesLiteral(_) => "bytes are",
        Py::TString(_) => "template strings are",
        Py::EllipsisLiteral(_) => "`...` is",
        Py::Starred(_) => "`*` in this place is",
        Py::Slice(_) => "a slice inside a tuple is",
        _ => "this is",
    }
}
