@free @as-user
Feature: Sign in

  Scenario: A member sees private packages
    Given I am signed in as the "user" role
    Then check "2.01 private-listed" the private package is listed
    And ask the human "2.02 signed-in-obvious: can you tell that you are signed in?"
