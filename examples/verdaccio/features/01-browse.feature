@free @as-fresh
Feature: Browse the registry

  Background:
    Given the local dev stack is up

  Scenario: A visitor reads about a package
    When I navigate to "/"
    Then check "1.01 public-only" only the public packages are listed
    And ask the human "1.02 home-legible: is the list clean and legible?"
    When I open the package "demo-alpha"
    Then check "1.03 readme-shown" the readme is rendered
    And ask the human "1.04 readme-legible: is the readme easy to read?"
    When I open the "Versions" tab
    Then check "1.05 version-listed" version 1.0.0 is listed
