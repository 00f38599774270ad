from django.db import migrations


def copy_columns(channel: str) -> tuple[str, ...]:
    """A notice that has not failed may be waiting for quiet hours, so it counts as held."""
    return (
        f"""
        INSERT INTO notifications_delivery (notice_id, channel, send_at, is_held, failures, problem)
        SELECT id, '{channel}', {channel}_at, {channel}_tries = 0, {channel}_tries, ''
        FROM notifications_queuednotice WHERE {channel}_at IS NOT NULL
        """,
        f"""
        INSERT INTO notifications_channelpreferences (user_id, channel, turned_off, last_sent_at)
        SELECT user_id, '{channel}', {channel}_off, {channel}_sent_at FROM notifications_preferences
        """,
    )


def restore_columns(channel: str) -> tuple[str, ...]:
    delivery = f"FROM notifications_delivery WHERE notice_id = notifications_queuednotice.id AND channel = '{channel}'"
    chosen = (
        "FROM notifications_channelpreferences"
        f" WHERE user_id = notifications_preferences.user_id AND channel = '{channel}'"
    )
    return (
        f"UPDATE notifications_queuednotice SET {channel}_at = (SELECT send_at {delivery})",
        """
        INSERT INTO notifications_preferences (user_id, mail_off, push_off, browser_language)
        SELECT user_id, '[]', '[]', '' FROM notifications_channelpreferences WHERE TRUE ON CONFLICT DO NOTHING
        """,
        f"UPDATE notifications_preferences SET {channel}_off = COALESCE((SELECT turned_off {chosen}), '[]')",
    )


class Migration(migrations.Migration):

    dependencies = [
        ('notifications', '0002_delivery_for_each_channel'),
    ]

    operations = [
        migrations.RunSQL(copy_columns('mail'), restore_columns('mail')),
        migrations.RunSQL(copy_columns('push'), restore_columns('push')),
        migrations.RunSQL(['UPDATE notifications_queuednotice SET is_new = FALSE'], migrations.RunSQL.noop),
    ]
