@manual @as-user
Feature: On a real phone

  Scenario: The pantry on a phone
    Then the human walks through the checklist "features/phone.md"
