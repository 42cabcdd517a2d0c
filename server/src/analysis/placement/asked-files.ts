import { isSame } from '../../base/memo';
import type { SourceText } from '../../base/source-text';
import type { Language } from '../../languages/language';
import { sourcesIn } from '../../locate/tests';
import type { ProjectFiles } from '../../model/project-files';
import type { Surroundings } from '../surroundings';

type AskableFiles = Pick<Surroundings['files'], keyof ProjectFiles | 'inScope'>;

/** Records the queries that a computation makes of the files, so that its result is reused while the answers hold. */
export class AskedFiles implements ProjectFiles {
  /** A `#` field, since the files keep changing and are not part of the result that holds this object. */
  readonly #files: AskableFiles;
  private readonly found = new Map<string, boolean>();
  private readonly namesakes = new Map<string, readonly string[]>();
  private readonly texts = new Map<string, SourceText | null>();
  private readonly languages = new Map<Language, readonly string[]>();
  private askedForAll = false;
  /** The listing for which the answers were last seen to hold. */
  private listing: readonly string[];

  constructor(files: AskableFiles) {
    this.#files = files;
    this.listing = files.inScope();
  }

  has(file: string): boolean {
    return noted(this.found, file, this.#files.has(file));
  }

  named(name: string): readonly string[] {
    return noted(this.namesakes, name, this.#files.named(name));
  }

  text(file: string): SourceText | null {
    return noted(this.texts, file, this.#files.text(file));
  }

  sources(language: Language): readonly string[] {
    return noted(this.languages, language, sourcesIn(this.#files, language));
  }

  all(): readonly string[] {
    this.askedForAll = true;
    return this.#files.all();
  }

  /** Whether today's listing gives every answer as it was first given. */
  stillHold(): boolean {
    const files = this.#files;
    if (this.listing === files.inScope()) return true;
    if (this.askedForAll) return false;
    for (const [file, found] of this.found) if (files.has(file) !== found) return false;
    for (const [name, list] of this.namesakes) if (!isSame(files.named(name), list)) return false;
    for (const [file, text] of this.texts) if (files.text(file) !== text) return false;
    for (const [language, list] of this.languages) if (!isSame(sourcesIn(files, language), list)) return false;
    this.listing = files.inScope();
    return true;
  }
}

function noted<Question, Answer>(answers: Map<Question, Answer>, question: Question, answer: Answer): Answer {
  if (!answers.has(question)) answers.set(question, answer);
  return answer;
}
