Feature: Basket

  Scenario: Adding an item
    Given an empty basket
    When I add 2 items
    Then the basket holds 2 items

  Scenario: Paying by voucher
    Given an empty basket
    When I pay by voucher

  Scenario: Gift wrapping
    Given an empty basket
    When I ask for gift wrapping

  Scenario Outline: Bulk orders
    Given an empty basket
    When I order <count> pallets

    Examples:
      | count |
      | 1     |
      | 5     |
