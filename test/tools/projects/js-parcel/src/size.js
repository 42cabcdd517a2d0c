export const isHeavy = (grams) => grams > 2000;
/* A line separator follows: */ export const isLong = (cm) => cm >= 60;
