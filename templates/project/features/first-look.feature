# `npm run verify` runs the scenarios tagged @free.
@free
Feature: First look

  Scenario: A visitor opens the home page
    Given the local dev stack is up
    When I navigate to "/"
    # A check is code: this one is in steps/first-look.ts.
    Then check "1.01 page-not-blank" the page shows something
    # A question is for a person. It is asked again only when the steps or the screen change.
    And ask the human "1.02 home-looks-right: does the home page look right?"
