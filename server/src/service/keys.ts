export { keyCompletions } from '../reviews/key-help';
