@free @as-user
Feature: The pantry

  Background:
    Given the local dev stack is up
    And I am signed in as the "user" role

  Scenario: A member looks over the pantry and downloads it
    Then check "2.01 items-listed" all five items are listed
    And check "2.02 csv-complete" the CSV download holds every item
    And ask the human "2.03 list-readable: can you see at a glance what is running low?"

  Scenario: A member adds an item
    When I add "Green lentils" to the "Cooking" shelf
    Then check "2.04 item-added" the new item is in the list
    And ask the human "2.05 confirmation-clear: is it clear that the item was added?" about "main"
