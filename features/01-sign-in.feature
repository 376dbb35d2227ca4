@free @as-fresh
Feature: Sign in

  Background:
    Given the local dev stack is up

  Scenario: A visitor is asked to sign in
    When I navigate to "/items"
    Then check "1.01 sign-in-shown" the sign-in form is shown
    And ask the human "1.02 sign-in-welcoming: is the sign-in page tidy and welcoming?"
    When I sign in with a wrong password
    Then check "1.03 refusal-shown" the form says that the password is wrong
