import { tellStory } from '../../support/story';
import { go, node, python } from './tellers';

for (const teller of [node, python, go]) tellStory(teller);
