// The custom LSP messages, each typed once with its direction. The client imports this file and no other of the server.
// A plain LSP client needs none of them.
export { type MarkKind, type Status, type ViewName, viewNames } from './model/display';
export { type FindingKind as Kind, findingKinds, isCodeKind, kinds, type Severity } from './model/kinds';
export { fromLinkArgument, linkArgument } from './model/link-argument';
export { type AllowScope, isRealReason, minimumReasonLength } from './model/reason';
export * from './protocol/reviewing';
export * from './protocol/running';
export * from './protocol/showing';
