//! What one Rust file holds: its functions, what they mention, and their texts.

use std::ops::RangeInclusive;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// Their texts are no reasons.
const SILENT_MACROS: [&str; 14] = [
    "trace",
    "debug",
    "info",
    "warn",
    "error",
    "println",
    "eprintln",
    "panic",
    "unreachable",
    "todo",
    "unimplemented",
    "assert",
    "assert_eq",
    "matches",
];
/// Their arguments are no reasons either.
const SILENT_METHODS: [&str; 10] = [
    "expect",
    "contains",
    "starts_with",
    "ends_with",
    "split",
    "strip_prefix",
    "strip_suffix",
    "replace",
    "join",
    "eq",
];

/// From one line and column to another, all from 1.
pub(crate) type Extent = RangeInclusive<(u32, u32)>;

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub functions: Vec<Function>,
    /// Each constant that is a text, by its name.
    pub constants: Vec<(String, String)>,
    pub texts: Vec<String>,
    /// The variants of each `#[hdk_link_types]`.
    pub link_types: Vec<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub lines: RangeInclusive<u32>,
    /// Each name in its expressions, with its line.
    pub mentions: Vec<(String, u32)>,
    pub phrases: Vec<Phrase>,
}

/// What may be the reason of a refusal.
#[derive(Debug)]
pub(crate) struct Phrase {
    pub words: Words,
    pub line: u32,
    /// The statement or arm that has it.
    pub extent: Extent,
    /// It stands within `Invalid(..)`.
    pub is_direct: bool,
}

#[derive(Debug)]
pub(crate) enum Words {
    Text(String),
    Constant(String),
    /// An `Invalid(..)` that has neither. It may only pass on a variable.
    Computed {
        is_passed_on: bool,
    },
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    /// The functions that have begun and not ended.
    open: Vec<Function>,
    extent: Option<Extent>,
    is_in_invalid: bool,
    is_silent: bool,
}

impl Outline {
    /// Empty if the text is not Rust.
    pub fn of(text: &str) -> Self {
        let mut reader = Reader::default();
        syn::parse_file(text)
            .iter()
            .for_each(|file| reader.visit_file(file));
        // The parser would keep every text that this thread has read.
        proc_macro2::extra::invalidate_current_thread_spans();
        reader.outline
    }
}

fn line_of(span: Span) -> u32 {
    span.start().line as u32
}

impl Reader {
    fn function(&mut self, name: &syn::Ident, body: &syn::Block) {
        self.open.push(Function {
            name: name.to_string(),
            lines: line_of(name.span())..=line_of(body.brace_token.span.close()),
            mentions: Vec::new(),
            phrases: Vec::new(),
        });
        self.visit_block(body);
        self.outline.functions.extend(self.open.pop());
    }

    fn within(&mut self, span: Span, visit: impl FnOnce(&mut Self)) {
        let [start, end] =
            [span.start(), span.end()].map(|it| (it.line as u32, it.column as u32 + 1));
        let outer = self.extent.replace(start..=(end.0, end.1 - 1));
        visit(self);
        self.extent = outer;
    }

    fn silently(&mut self, is_silent: bool, visit: impl FnOnce(&mut Self)) {
        let outer = self.is_silent;
        self.is_silent |= is_silent;
        visit(self);
        self.is_silent = outer;
    }

    fn phrase(&mut self, words: Words, span: Span) {
        if let (Some(function), Some(extent), false) =
            (self.open.last_mut(), &self.extent, self.is_silent)
        {
            let (line, extent, is_direct) = (line_of(span), extent.clone(), self.is_in_invalid);
            function.phrases.push(Phrase {
                words,
                line,
                extent,
                is_direct,
            });
        }
    }

    fn mention(&mut self, ident: &syn::Ident) {
        let name = ident.to_string();
        if name.len() > 1 && !name.contains(char::is_lowercase) {
            self.phrase(Words::Constant(name.clone()), ident.span());
        }
        if let Some(function) = self.open.last_mut() {
            function.mentions.push((name, line_of(ident.span())));
        }
    }

    /// Only the first text of a macro is a phrase, since the others are put into it.
    fn tokens(&mut self, tokens: TokenStream, has_text: &mut bool) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.tokens(group.stream(), has_text),
                TokenTree::Ident(ident) => self.mention(&ident),
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(text) = syn::Lit::new(literal) {
                        self.silently(std::mem::replace(has_text, true), |it| {
                            it.visit_lit_str(&text)
                        });
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn phrase_count(&self) -> usize {
        self.open.last().map_or(0, |it| it.phrases.len())
    }
}

impl Visit<'_> for Reader {
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_pat(&mut self, _: &syn::Pat) {}

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let is_for_tests = |it: &syn::Attribute| {
            it.path().is_ident("cfg") && it.parse_args::<syn::Ident>().is_ok_and(|it| it == "test")
        };
        if !module.attrs.iter().any(is_for_tests) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.function(&function.sig.ident, &function.block);
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        self.function(&function.sig.ident, &function.block);
    }

    fn visit_trait_item_fn(&mut self, function: &syn::TraitItemFn) {
        (function.default.iter()).for_each(|body| self.function(&function.sig.ident, body));
    }

    fn visit_item_const(&mut self, constant: &syn::ItemConst) {
        if let syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) = &*constant.expr
        {
            self.outline
                .constants
                .push((constant.ident.to_string(), text.value()));
        }
        self.silently(true, |it| it.visit_expr(&constant.expr));
    }

    fn visit_item_enum(&mut self, it: &syn::ItemEnum) {
        if it
            .attrs
            .iter()
            .any(|it| it.path().is_ident("hdk_link_types"))
        {
            (self.outline.link_types)
                .push(it.variants.iter().map(|it| it.ident.to_string()).collect());
        }
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        self.within(statement.span(), |it| visit::visit_stmt(it, statement));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        arm.guard.iter().for_each(|guard| self.visit_expr(&guard.1));
        self.within(arm.body.span(), |it| it.visit_expr(&arm.body));
    }

    fn visit_expr_binary(&mut self, binary: &syn::ExprBinary) {
        let compares = matches!(binary.op, syn::BinOp::Eq(_) | syn::BinOp::Ne(_));
        self.silently(compares, |it| visit::visit_expr_binary(it, binary));
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.visit_expr(&call.receiver);
        self.mention(&call.method);
        let is_silent = SILENT_METHODS.iter().any(|it| call.method == it);
        self.silently(is_silent, |it| {
            call.args
                .iter()
                .for_each(|argument| it.visit_expr(argument))
        });
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        let is_invalid = matches!(&*call.func,
            syn::Expr::Path(it) if it.path.segments.last().is_some_and(|it| it.ident == "Invalid"));
        let (before, outer) = (self.phrase_count(), self.is_in_invalid);
        self.is_in_invalid |= is_invalid;
        visit::visit_expr_call(self, call);
        if is_invalid && self.phrase_count() == before {
            let is_passed_on = match call.args.first() {
                Some(syn::Expr::MethodCall(it)) => matches!(*it.receiver, syn::Expr::Path(_)),
                argument => matches!(argument, Some(syn::Expr::Path(_))),
            };
            self.phrase(Words::Computed { is_passed_on }, call.span());
        }
        self.is_in_invalid = outer;
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        path.path
            .segments
            .last()
            .iter()
            .for_each(|it| self.mention(&it.ident));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|it| &it.ident);
        let is_silent = name.is_some_and(|name| SILENT_MACROS.iter().any(|it| name == it));
        self.silently(is_silent, |it| it.tokens(call.tokens.clone(), &mut false));
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.outline.texts.push(text.value());
        self.phrase(Words::Text(text.value()), text.span());
    }
}
