question: Would you rather know when you are wrong or when you are right?
option_a: When I am wrong
option_b: When I am right
opens: 2026-12-25T15:48:00Z
closes: 2026-12-25T16:18:00Z
run: 2026-12-25-first-bets
seal: 3be6a5ec86984578b1fd7c0ea6bed46dff9971acaa98b9c621ba270910981971
result:
  predicted_a: 78
  salt: 'be6b801d40694af549ae432454b06c33'
  votes_a: 0
  votes_b: 0
  votes_digest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
