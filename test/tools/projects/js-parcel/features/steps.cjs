const assert = require('node:assert');
const { Given, Then, When } = require('@cucumber/cucumber');

Given('an empty basket', function () {
  this.items = 0;
});
When('I add {int} items', function (count) {
  this.items += count;
});
When('I pay by voucher', () => 'pending');
When('I order {int} pallets', (_count) => 'skipped');
Then('the basket holds {int} items', function (count) {
  assert.equal(this.items, count);
});
