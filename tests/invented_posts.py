import random

SUBJECTS = ["妈妈", "爸爸", "哥哥", "姐姐", "弟弟", "奶奶", "同学", "老板"]
EVENTS = ["离婚", "失业", "生病", "去世", "吵架", "破产"]
NOUNS = [a + b for a in "山河湖海云雨风雪花草林石" for b in "东西南北红黄蓝绿黑白"]


def invent_posts():
    """Invented posts in which subjects, events and other words each have their own contexts."""
    draw = random.Random(0).choice
    lines = []
    for _ in range(1500):
        lines.append(f"去年我的{draw(SUBJECTS[:6])}突然{draw(EVENTS)}了，全家都很难过。")
        lines.append(f"今天{draw(SUBJECTS)}来看我，我的{draw(SUBJECTS)}很高兴。")
        lines.append(f"{draw(NOUNS)} {draw(NOUNS)} 风景 {draw(NOUNS)}")
    return lines
