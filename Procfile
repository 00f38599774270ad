web: slowplay web --host 0.0.0.0 --port $PORT
referee: slowplay worker --queues referee
bots: slowplay worker --queues bots
chores: slowplay worker --queues chores,mail,rebuilds,chat
beat: slowplay beat
