/** A Vite plugin that reads the settings' keys, types and comments out of the generated bindings. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import type { Plugin } from 'vite';
import type { Key, Shape } from './src/pages/settings/shape.ts';

const MODULE = 'virtual:settings-keys';

const PRIMITIVES: Partial<Record<ts.SyntaxKind, Shape>> = {
  [ts.SyntaxKind.StringKeyword]: { kind: 'text' },
  [ts.SyntaxKind.NumberKeyword]: { kind: 'number' },
  [ts.SyntaxKind.BooleanKeyword]: { kind: 'flag' },
};

export const settingsKeys = (): Plugin => ({
  name: 'settings-keys',
  resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
  load(id) {
    if (id !== `\0${MODULE}`) return undefined;
    const settings = shapeOf(binding('Settings'));
    if (settings.kind !== 'record') this.error('Settings is not a struct');
    return `export default ${JSON.stringify(settings.keys)};`;
  },
});

function binding(name: string): ts.TypeNode | undefined {
  const path = join(import.meta.dirname, 'src/bindings', `${name}.ts`);
  const file = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest, true);
  return file.statements.find(ts.isTypeAliasDeclaration)?.type;
}

/** A type for which there is no better control is edited as JSON. */
function shapeOf(type: ts.TypeNode | undefined): Shape {
  if (!type) return { kind: 'json' };
  if (ts.isTypeLiteralNode(type))
    return {
      kind: 'record',
      doc: commentOn(type.parent),
      keys: type.members.filter(ts.isPropertySignature).map(keyOf),
    };
  if (ts.isMappedTypeNode(type)) return { kind: 'map', item: shapeOf(type.type) };
  if (ts.isUnionTypeNode(type)) return unionShape(type.types);
  if (!ts.isTypeReferenceNode(type)) return PRIMITIVES[type.kind] ?? { kind: 'json' };

  const [name, item] = [type.typeName.getText(), type.typeArguments?.at(-1)];
  if (!item) return shapeOf(binding(name));
  return { kind: name === 'Array' ? 'list' : 'map', item: shapeOf(item) };
}

function unionShape(types: readonly ts.TypeNode[]): Shape {
  const others = types.filter((type) => type.getText() !== 'null');
  const nullable = others.length < types.length;
  if (others.every(ts.isLiteralTypeNode))
    return { kind: 'choice', options: others.map((type) => JSON.parse(type.getText())), nullable };
  return others.length === 1 ? { ...shapeOf(others[0]), nullable } : { kind: 'json' };
}

function keyOf(field: ts.PropertySignature): Key {
  const shape = shapeOf(field.type);
  return { name: field.name.getText(), doc: commentOn(field) || docOf(shape), shape };
}

/** A key with no comment of its own is described by its struct, or by that of its items. */
const docOf = (shape: Shape): string =>
  'item' in shape ? docOf(shape.item) : shape.kind === 'record' ? shape.doc : '';

/** ts-rs may begin a comment where TypeScript takes it for the end of the field before. */
function commentOn(node: ts.Node): string {
  const before = node.getFullText().slice(0, node.getLeadingTriviaWidth());
  const comment = /\/\*\*(.*?)\*\//s.exec(before)?.[1] ?? '';
  return comment.replace(/\s*\n\s*\*?\s*/g, ' ').trim();
}
