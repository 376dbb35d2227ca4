@free @as-reviewer
Feature: The review page

  Scenario: A reviewer answers by keyboard, and corrects a wrong answer
    Given a deferred run has left two questions about the sign-in page
    When I open the review page
    Then check "9.01 question-shown" the first question shows, with its picture
    And ask the human "9.02 review-clear: is it clear what is asked, and how to answer?"
    When I answer "i"
    Then check "9.03 next-shown" the second question takes its place
    When I press the key "ArrowLeft"
    And I answer "n the first answer was a slip"
    And I confirm that it replaces the issue
    Then check "9.04 correction-saved" the correction is saved
    When I answer "p"
    Then check "9.05 run-passed" the deferred run now counts as passed, with the note
